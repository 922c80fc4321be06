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
  ["EMP-1042", "Badge emp 1042.", "emp 1042"],
])("%s is found in %j", (identifier, text, mention) => {
  expect(mentionOf(identifier, text)).toBe(mention);
});

test.each([
  ["Ann", "The annual planning of Joann."],
  ["Maria Lopez", "Maria Lopezova and Maria Garcia"],
  ["ann@example.com", "jo.ann@example.com, joann@example.com, ann@example.com.au"],
  ["415-555-0100", "Order 94155550100 and 41555501001"],
  ["EMP-1042", "EMP-10421"],
  ["ab.*", "abc"],
])("%s is not found in %j", (identifier, text) => {
  expect(mentionOf(identifier, text)).toBeNull();
});
