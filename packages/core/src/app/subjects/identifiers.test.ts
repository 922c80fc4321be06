import { expect, test } from "vitest";
import { finderOf } from "./identifiers.js";

function mentionOf(identifier: string, text: string) {
  const found = finderOf([identifier])(text);
  return found && text.slice(found.start, found.end);
}

test.each([
  ["Maria Lopez", "Ask MARÍA  LÓPEZ first.", "MARÍA  LÓPEZ"],
  ["María López", "Ask Maria\r\nLopez's team.", "Maria\r\nLopez"],
  ["Maria Lopez", "Owner: Lopez, Maria", "Lopez, Maria"],
  ["Maria Lopez", "maria.lopez2@example.com", "maria.lopez"],
  ["Maria Lopez", "/home/maria_lopez/notes", "maria_lopez"],
  ["Maria Lopez", "@MariaLopez", "MariaLopez"],
  ["Maria Lopez", "?q=Maria%20Lopez", "Maria%20Lopez"],
  ["Sean O'Neil", "Sean O’Neil called.", "Sean O’Neil"],
  ["Strauss", "Frau Strauß", "Strauß"],
  ["IŞIK YILDIZ", "Owner is Işık Yıldız.", "Işık Yıldız"],
  ["Lukasz Soren", "Owner is Łukasz Søren.", "Łukasz Søren"],
  ["Dang Van Duc", "Ask Đặng Văn Đức today.", "Đặng Văn Đức"],
  ["Maria Lopez", String.raw`{"msg":"hi\nMaria\tLopez wrote"}`, String.raw`Maria\tLopez`],
  ["Maria Lopez", String.raw`{"by":"Mar\u00eda Lopez"}`, String.raw`Mar\u00eda Lopez`],
  ["ann@example.com", String.raw`to:\nann@example.com`, "ann@example.com"],
  ["Tom", String.raw`C:\users\tom`, "tom"],
  ["Иван Петров", "Спросите: ИВАН ПЕТРОВ.", "ИВАН ПЕТРОВ"],
  ["王伟", "请联系王伟确认。", "王伟"],
  ["Maria", "请联系Maria确认。", "Maria"],
  ["ann@example.com", "Write to <Ann@Example.com>.", "Ann@Example.com"],
  ["ann+a@example.com", "Write to ann+a@example.com.", "ann+a@example.com"],
  ["ann@example.com", "?to=ann%40example.com", "ann%40example.com"],
  ["+1 415 555 0100", "Call (415) 555-0100.", "415) 555-0100"],
  ["415-555-0100", "Call +14155550100.", "+14155550100"],
  ["020 7946 0018", "Call +44 20 7946 0018.", "20 7946 0018"],
  ["+44 20 7946 0018", "Call 02079460018.", "02079460018"],
  ["cust-1", "It is cust-1's plan.", "cust-1"],
  ["cust-1", "We billed CUST-1.", "CUST-1"],
  ["cust-1", "GET /customers/cust-1/orders", "cust-1"],
  ["cust-1", "Both cust-1-eu and Cust-1 - twice", "Cust-1"],
  ["cust-1", "See cust-1.csv", "cust-1"],
  ["cust-1", "客户cust-1已付款", "cust-1"],
  ["Jean-Luc", "Ask Jean Luc.", "Jean Luc"],
  ["12 Baker Street", "At 12, Baker Street.", "12, Baker Street"],
  ["EMP-1042", "Badge emp‑1042: lost.", "emp‑1042"],
  ["acct-7", "Tagged customer:acct-7", "acct-7"],
  ["tenant:42", "So tenant:42 left.", "tenant:42"],
  ["10.0.0.1", "From 10.0.0.1:8080", "10.0.0.1"],
])("%s is found in %j", (identifier, text, mention) => {
  expect(mentionOf(identifier, text)).toBe(mention);
});

test.each([
  ["Ann", "The annual planning of Joann."],
  ["Maria Lopez", "Maria Lopezova and Maria Garcia"],
  ["ann@example.com", "jo.ann@example.com, joann@example.com, ann@example.com.au"],
  ["415-555-0100", "Order 94155550100 and 41555501001"],
  ["EMP-1042", "EMP-10421"],
  ["cust-1", "cust-1-eu, cust-1.5, cust-1.eu, cust-1_b, cust-10, cust-1a, eu-cust-1, 1 cust"],
  ["cust-1-2", "cust-12 and cust-1, 2 days ago"],
  ["acct-7", "acct-7:eu closed, acct_7, acct7 and the acct 7 days overdue list"],
  ["tenant:42", "tenant:42:eu, eu:tenant:42 and tenant-42"],
  ["org/42", "org/42/eu"],
  ["team-a", "team-a-eu, team-a2 and a team"],
  ["1042", "1042-b, 3.1042 and a1042"],
  ["88231042", "88231042-2"],
  ["Ann", "Ann-Marie"],
  ["ab.*", "abc"],
])("%s is not found in %j", (identifier, text) => {
  expect(mentionOf(identifier, text)).toBeNull();
});
