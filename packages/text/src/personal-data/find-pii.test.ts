import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { findPii } from "./find-pii.js";
import { PII_KINDS, type PiiKind } from "./kinds.js";

/** What is to be found stands between « and ». */
const EXAMPLES: Record<PiiKind, string[]> = {
  EMAIL: [
    "Write to <«first.last+ops@mail.example.co.uk»>.",
    "邮箱是«ops@example.cn»请查收",
    "GET /confirm?to=«kim%40example.org»&lang=en",
    "https://example.com?email=«kim@example.org»",
    "https://example.com/login?next=%2Fjoin%3Fuser%3D«kim%252Bwork%2540example.org»",
    "https://example.com/people/«kim%40example%2Eorg»/edit",
    "smtp://«kim%40example.org»:${PASSWORD}@mail.internal",
    '{"to": "«kim\\u0040example.org»"}',
    "<td>«kim&#64;example.org»</td>",
    "Write to «kim [at] example [dot] org» instead.",
    "Write to «kim\u200B@example.org» instead.",
  ],
  PHONE: [
    "Call the vendor on «020 7946 0321».",
    "Escalation line: «+91 98765 43210»",
    "Try «415-555-0132»/«415-555-0133».",
    '{"phone_number": "«4155550132»"}',
    "Meu celular é «(21) 99876-5432».",
    "https://example.com/verify?to=«%2B442079460321»",
    "Chat at https://wa.me/«447911123456»?text=hi",
    "https://t.me/«+447911123456»",
    "The night porter has «0161 496 0753».",
    "«030/901 820 44» goes to the workshop.",
    "«(02) 5550 1234» is unattended.",
    "«0049 30 901820» forwards to the team.",
    "The locksmith's number is «612 345 678».",
    "The spam keeps coming from «4155550132».",
    "手机号«１３８１２３４５６７８»",
  ],
  CREDIT_CARD: [
    "Charged «4242 4242 4242 4242» 12/29 by mistake.",
    "«6759000000000000» is on the statement.",
    "Amex «3782 822463 10005» expired.",
    "Credit card account number: «4012888888881881»",
  ],
  IBAN: ["Pay «DE89 3704 0044 0532 0130 00» by Friday.", "iban «gb82west12345698765432»"],
  NATIONAL_ID: [
    "The form shows «536-22-1847».",
    "SSN «536221847»",
    "O cadastro usa «529.982.247-25».",
    "身份证«11010519491231002X»",
    "DNI «12345678Z»",
  ],
  IP_ADDRESS: [
    "Blocked «203.0.113.9»:4431 at the edge.",
    "The login came from «2001:db8:85a3::8a2e:370:7334».",
    "Point DNS at «9.9.9.9».",
    "Redis is on «10.2.0.4».",
    "After the upgrade, traffic from «52.14.88.3» doubled.",
  ],
  PERSON: [
    "🎉 «Priya» owns the checkout rollout.",
    "«Tobias Lindqvist» owns this: https://crm.example.com/people/«tobias-lindqvist»",
    "Ask «Inês Carvalho»: https://example.com/«carvalho»/notes?by=«InesCarvalho»",
    "Escalate billing disputes to «Oyelaran Adeyemi».",
    "Reviewed by «Ines Carvalho» and «Jean-Luc Moreau».",
    "Attendees: «Kowalski», «Petrov» and «Tanaka».",
    "Dr. «Okonkwo» signed off on the trial.",
    "Spoke with «Grace» about the renewal.",
    "«Dagny», could you rerun the job?",
    "«Zdeněk» can't make it on Thursday.",
    "The keys are with «Holly Baker».",
    "Passenger «Tavrin Oskelund» has boarded, and «Oskelund» has two bags.",
    "«Whitfield Diffie» wrote the paper.",
    "https://example.com/search?name=«Olivia%20Holt»",
    "what did «caleb» decide",
    "Bitte an Frau «Strauß» schicken.",
    "ask «tomasz» about the failing migration",
    "Customer «JOHN SMITH» disputed the charge.",
    "O contrato foi assinado por «Luana Ferreira dos Santos».",
    "«Иван Петров» отвечает за релиз.",
    "客户«王小明»的退款已处理。",
  ],
  ADDRESS: [
    "Ship the laptop to «48 Larch Avenue, Leeds LS6 2AB».",
    "Send it to «1200 NW 23rd Ave, Portland, OR 97210».",
    "«Flat 4B, 27 MG Road\nBengaluru 560001»\nPhone: unknown",
    "Returns go to «PO Box 4410, Tulsa».",
    "She moved to «Kastanienallee 12, 10435 Berlin».",
    "Entrega na «Rua das Acácias, 245, Belo Horizonte».",
    "Le bureau est au «14 rue des Lilas, 75019 Paris».",
    "Address: «2-8-1 Nishi-Shinjuku, Tokyo 163-8001»",
    "The meter at «Vinohradská 48, 120 00 Praha» is broken.",
    "«310 Alder Bend, Marysville, OH 43040» was sold.",
    "Wait outside «Ernst-Reuter-Platz 7».",
    "«85 Hartigan Ridge» has no water.",
    "We used to be at «Trubarjeva 8b».",
    "my address is «9 willow court»",
    "收货地址是«上海市徐汇区漕溪北路88号3号楼»。",
  ],
};

describe.each(PII_KINDS)("%s", (kind) => {
  it.each(EXAMPLES[kind])("is found, with its exact span, in %j", (example) => {
    const text = example.replace(/[«»]/g, "");
    const expected = example.match(/(?<=«)[^»]+/g)!.map((value) => [kind, value]);
    expect(findPii(text).map((span) => [span.kind, text.slice(span.start, span.end)])).toEqual(
      expected,
    );
  });
});

describe("a number with a wrong check digit or an unissued range", () => {
  it.each([
    "card 4242 4242 4242 4241",
    "DE88 3704 0044 0532 0130 00",
    "SSN 666-22-1847",
    "CPF 529.982.247-26",
    "身份证110105194912310021",
  ])("is not flagged: %s", (text) => {
    expect(findPii(text)).toEqual([]);
  });
});

describe("operations prose", () => {
  it.each([
    "Upgrade Postgres from 15.4.2 to 16.1.0 on ports 5432 5433 5434.",
    "The call failed on 20240610, and again at 2024-06-10 14:30:00.",
    "The contract was renewed on 3 June, 2023.",
    "Order 114-3941689-8772232 was refunded from AWS account 123456789012.",
    "Trace 550e8400-e29b-41d4-a716-446655440000 shows the retry.",
    "The mobile team loaded 12345678 rows.",
    "Bind to 0.0.0.0 or 127.0.0.1 in 10.20.0.0/16, with driver 31.0.101.5.",
    "Clone git@example.com:shop/web.git and replace logo@2x.png.",
    "Jenkins says the build is red, so ask Claude why.",
    "Mark the ticket as done. Grant access in May.",
    "We moved to Ubuntu 24 and are 3 releases down the road.",
    "Send alerts to Opsgenie 24 hours a day.",
    "Run `createUser Olivia Holt` in the San Diego region.",
    "Der Server wurde am Montag neu gestartet.",
    "用户高峰期在晚上八点。",
    "Prices come from a Monte Carlo run, and keys from Diffie Hellman.",
    "Compare the groups with Mann-Whitney, or with Tukey's test.",
    "The Sortable Checkbox is used in Sri Lanka.",
    "The cluster is on Exadata 21.2.0.0, and the agent is at 7.4.1.3.",
    "It needs 13.45.67.89 or later.",
    "Clone ssh://deploy@build.example.com/web and fetch react%4018.2.0.tgz.",
    "Retry after 100 200 400 800, and stop at 2147483647.",
    "The offset was 5839201756 when support looked.",
    "Invoice 0412 338 761 is overdue.",
    "Released on June 3, 2023 Pacific Time.",
    "o professor responsável deverá publicar uma nota final",
    "kubectl argocd says the sync failed",
    "oscar",
    "https://example.com/orders/447911123456",
    "Call [PERSON] on [PHONE].",
  ])("is not flagged: %s", (text) => {
    expect(findPii(text)).toEqual([]);
  });

  it("has no phone or card in a millisecond timestamp", () => {
    fc.assert(
      fc.property(fc.integer({ min: Date.UTC(2018, 0), max: Date.UTC(2033, 0) }), (time) => {
        expect(findPii(`The card service took the call at ${time}.`)).toEqual([]);
      }),
      { seed: 4, numRuns: 300 },
    );
  });
});

describe("any text", () => {
  it("has spans that are sorted, apart and inside it", () => {
    const values = Object.values(EXAMPLES).flat().join("").split(/[«»]/);
    const piece = fc.oneof(
      fc.constantFrom(...values),
      fc.constantFrom(" ", ", ", "\n", "%", "%25", "%C3%A9", "\u200B"),
      fc.string({ unit: "binary", maxLength: 4 }),
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
        const text = pieces.join("");
        const edges = [0, ...findPii(text).flatMap(({ start, end }) => [start, end]), text.length];
        expect(edges).toEqual(edges.toSorted((a, b) => a - b));
      }),
      { seed: 4, numRuns: 500 },
    );
  });

  it.each(["1 ", "1 Aa ", "a@", "A'", "f:", "路1号", "%20", "1/"])(
    "shows an email that follows 32,000 characters of %j",
    (filler) => {
      const text = `${"".padEnd(32_000, filler)}\nops@example.com`;
      expect(findPii(text).at(-1)).toEqual({ kind: "EMAIL", start: 32_001, end: text.length });
    },
  );
});
