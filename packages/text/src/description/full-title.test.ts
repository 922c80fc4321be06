import { expect, test } from "vitest";
import { fullTitleOf } from "./full-title.js";

test.each([
  ["Impact", "runbooks/DiskFull.md#impact", "DiskFull › Impact"],
  ["Impact", "https://wiki.example.com/ops/disk-full.html?v=2#impact", "disk-full › Impact"],
  ["Impact", "runbooks\\DiskFull.MD", "DiskFull › Impact"],
  ["README › Testing", "services/billing/README.md#testing", "billing › README › Testing"],
  ["When the disk fills › Impact", "runbooks/disk.md#impact", "When the disk fills › Impact"],
  ["Disk Full › DiskFull › Impact", "runbooks/DiskFull.md#impact", "Disk Full › Impact"],
  ["Disk full", "runbooks/disk-full.md", "Disk full"],
  ["Impact", "slack", "Impact"],
  ["Impact", null, "Impact"],
])("%s from %s is named %s", (title, source, full) => {
  expect(fullTitleOf(title, source)).toBe(full);
});
