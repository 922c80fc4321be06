import type * as skills from "@memhub/core/skills";
import { Int, ObjectType } from "type-graphql";
import { Optional, Required } from "../graphql/fields.js";
import { ChangeKind } from "./enums.js";

@ObjectType({ description: "A file in a skill's folder, other than SKILL.md." })
export class SkillFile {
  @Required(() => String, "Its path in the folder, with `/` between the parts.")
  path!: string;

  @Required(() => Int, "Its length in bytes.")
  size!: number;

  @Required(() => Boolean, "Its run bit.")
  executable!: boolean;

  @Required(() => Boolean, "Whether it is UTF-8 text.")
  isText!: boolean;

  @Optional(() => String, "The hash of its bytes, in hex. Null if its content is masked.")
  sha256!: string | null;
}

@ObjectType({ description: "How one file differs between two versions.", simpleResolvers: true })
export class SkillChange {
  @Required(() => String, "The file, which may be `SKILL.md`.")
  path!: string;

  @Required(() => ChangeKind, "What happened to it.")
  kind!: skills.SkillChange["kind"];

  @Optional(() => String, "A unified diff. Null for a binary file, or if over 2,000 lines differ.")
  patch!: string | null;

  @Required(() => Boolean, "Its run bit now.")
  executable!: boolean;

  @Required(() => Boolean, "Its run bit before.")
  wasExecutable!: boolean;
}
