import { expect, test } from "vitest";
import { languageOf } from "./language.js";

test.each([
  ["I've no idea, so don't ask.", "english"],
  ["kubectl get po -o wide -n ci", "english"],
  ["See ya, Björn!", "english"],
  ["Meeting with 张伟 about the budget", "english"],
  ["what is λ", "english"],
  ["", "english"],
  ["Freeze: November 20 to December 5", "english"],
  ["Ilium by Dan Abnett", "english"],
  ["Priya: It's a cute pic, Tom!", "english"],
  ["O deploy do checkout não usa canary", "latin"],
  ["Die Urlaubsliste hängt an der Tür.", "latin"],
  ["Die Rechnung geht an die Zentrale.", "latin"],
  ["Wo ist der Drucker?", "latin"],
  ["Toplantı odası bugün dolu.", "latin"],
  ["JWT 有效期", "han"],
  ["会議は月曜日です", "kana"],
  ["Где логи nginx?", "cyrillic"],
  ["Πού είναι το γραφείο;", "other"],
])("'%s' is %s", (text, language) => {
  expect(languageOf(text)).toBe(language);
});
