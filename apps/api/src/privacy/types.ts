import type * as core from "@memhub/core";
import type * as privacy from "@memhub/core/privacy";
import { Int, ObjectType } from "type-graphql";
import { enumOf } from "../graphql/enums.js";
import { Required } from "../graphql/fields.js";

export const PiiKind: object = enumOf<core.PiiKind>("PiiKind", "A kind of personal data.", {
  EMAIL: "An email address.",
  PHONE: "A phone number.",
  CREDIT_CARD: "A payment card's number.",
  IBAN: "An international bank account number.",
  NATIONAL_ID: "A number that a state gives a person.",
  IP_ADDRESS: "An IPv4 or IPv6 address.",
  PERSON: "A person's name.",
  ADDRESS: "A street address.",
});

export const PiiAction: object = enumOf<privacy.PiiAction>(
  "PiiAction",
  "What a write with personal data meets.",
  {
    FLAG: "It is stored and marked.",
    MASK: "It is stored with a marker such as `[EMAIL]` in the data's place.",
    HOLD: "It is stored, and not shared until a reviewer approves.",
    BLOCK: "It is refused with `PII_BLOCKED`.",
  },
);

@ObjectType({
  description: "Where personal data stands in a memory's content, as the caller is shown it.",
  simpleResolvers: true,
})
export class PiiSpan {
  @Required(() => PiiKind, "What it is.")
  kind!: core.PiiKind;

  @Required(() => Int, "Its first UTF-16 code unit, counted from 0.")
  start!: number;

  @Required(() => Int, "The first code unit after it.")
  end!: number;
}
