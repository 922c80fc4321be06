import { posix } from "node:path";
import { unescape } from "node:querystring";
import { linksIn } from "@memhub/text";
import { HubError } from "../../../kernel/errors.js";
import { finding, lineAt, type Finding } from "./finding.js";
import { isText, SKILL_MD, type Folder } from "./folder.js";
import { SPECIFIED_KEYS } from "./skill-md.js";

const ADVISED_LINES = 500;
/** Pictures and fonts, which need no warning though they can't be read as text. */
const ASSET = /\.(png|jpe?g|gif|webp|ico|ttf|otf|woff2?)$/i;
const URL_OR_ANCHOR = /^([a-z][a-z\d+.-]+:|\/\/|#)/i;

/** What the format advises against, and what the scan can't vouch for. */
export function adviceOn(folder: Folder, skillMd: string): Finding[] {
  const findings = checkLinks(folder, skillMd);
  const note = (message: string, line?: number): void =>
    void findings.push(finding("NOTE", "FORMAT", message, SKILL_MD, line));

  if (lineAt(skillMd, skillMd.length) > ADVISED_LINES) {
    note(`Is over ${ADVISED_LINES} lines, all loaded at each use. Move detail to references/.`);
  }
  const placeholder = /\b(?:TODO|TBD|FIXME)\b/.exec(skillMd);
  if (placeholder) note("Has a placeholder left in it.", lineAt(skillMd, placeholder.index));
  if (Object.keys(folder.frontmatter).some((key) => !SPECIFIED_KEYS.includes(key))) {
    note("Has frontmatter keys that the format doesn't define. Some hosts refuse them.");
  }
  if (folder.frontmatter["allowed-tools"]) {
    const message = "Lets the agent use tools without asking (allowed-tools).";
    const line = lineAt(skillMd, skillMd.search(/^"?allowed-tools/m));
    findings.push(finding("WARNING", "RISKY_INSTRUCTION", message, SKILL_MD, line));
  }
  for (const { path, content, executable } of folder.files) {
    if (isText(content) || (ASSET.test(path) && !executable)) continue;
    const message = `Is ${executable ? "a program" : "a binary file"}, so the scan can't say what it does or holds.`;
    findings.push(finding("WARNING", "UNREADABLE_FILE", message, path));
  }
  return findings;
}

/** A link out of the folder would have an agent read what nobody reviewed, so it is refused. */
function checkLinks({ files, body }: Folder, skillMd: string): Finding[] {
  const paths = [SKILL_MD, ...files.map(({ path }) => path)];
  const firstLine = lineAt(skillMd, skillMd.length - body.length - 1);
  return linksIn(body).flatMap(({ target, line: inBody }) => {
    if (URL_OR_ANCHOR.test(target)) return [];
    const line = firstLine + inBody;
    const path = posix.normalize(unescape(target.replace(/[?#].*/, "")).replaceAll("\\", "/"));
    if (/^(\.\.(\/|$)|\/|~\/|[a-z]:\/)/i.test(path)) {
      const message = `The link to ${JSON.stringify(path)} at line ${line} of ${SKILL_MD} leads out of the skill's folder. Put the file in it, or link to a URL.`;
      throw new HubError("BAD_USER_INPUT", message, { field: "body" });
    }
    const inside = posix.join(path, "/");
    if (path === "." || paths.some((each) => each === path || each.startsWith(inside))) return [];
    return [finding("NOTE", "FORMAT", "Links to a file that it doesn't have.", SKILL_MD, line)];
  });
}
