import { expect, test } from "vitest";
import { makeSameClaim, wordingOf } from "./same-claim.js";

const same = (a: string, b: string) => makeSameClaim(wordingOf(a), wordingOf(b));

test.each([
  ["The deploy window is Tuesday at 10am.", "deploy window: Tuesday 10am"],
  [
    "Roll back auth-service with `deployctl rollback`.",
    "Please roll back auth-service using deployctl rollback",
  ],
  ["On Fridays, deploys are frozen.", "Deploys are frozen on Fridays!"],
  ["The token lifetime is set to 15 minutes", "Token lifetime is currently set to 15 minutes."],
  ["Backups run every night", "Backups happen each night."],
  ["认证服务使用 JWT，有效期 15 分钟。", "认证服务使用JWT 有效期15分钟"],
])("%s says the same as %s", (a, b) => {
  expect([same(a, b), same(b, a)]).toEqual([true, true]);
});

test.each([
  ["The gateway listens on port 443", "The gateway listens on port 8443"],
  ["Staging uses port 8080", "Production uses port 8080"],
  ["The gateway uses port 80", "The staging gateway uses port 80"],
  ["Retry the job", "Don't retry the job"],
  ["The frontend calls the backend", "The backend calls the frontend"],
  ["Checkout uses billing", "Billing uses checkout"],
  ["Checkout uses billing", "Checkout is used by billing"],
  ["Redis is a cache", "Redis has a cache"],
  ["Raise the limit from 5 to 10", "Raise the limit from 10 to 5"],
  ["Restart the worker in 5 minutes", "Restart the worker for 5 minutes"],
  ["The queue is full", "The queue was full"],
  ["Serve the site over http", "Serve the site over https"],
  ["Clean up with rm -f", "Clean up with rm -F"],
  ["Copy the build to .", "Copy the build to .."],
  ["The link carries 5 Mb", "The link carries 5 MB"],
  ["The offset is 5", "The offset is -5"],
  ["Fall back to plan A", "Fall back to plan"],
  ["The cache is warm", "The cache is warm?"],
  ["You must sign commits", "You may sign commits"],
  ["Drain, upgrade, reboot.", "Reboot, drain, upgrade."],
  ["The report uses cron 5 * * * *", "The report uses cron * 5 * * *"],
  ["CORS allows *.example.com", "CORS allows .example.com"],
  ["The default branch is `Main`.", "The default branch is `main`."],
  ["Ship it with `the deploy`", "Ship it with `deploy`"],
  ["Ship it with just deploy", "Ship it with deploy"],
  ["Build with npm run build", "Build with npm build"],
  ["Orders go to the payment queue", "Orders go to the payments queue"],
  ["Tracing is on in production.", "Tracing is in production."],
  ["有效期 15 分钟", "有效期 50 分钟"],
])("%s differs from %s", (a, b) => {
  expect([same(a, b), same(b, a)]).toEqual([false, false]);
});
