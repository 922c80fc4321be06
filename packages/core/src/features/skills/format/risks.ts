import { finding, lineAt, type Finding } from "./finding.js";

// These warn a reviewer and prove nothing. Every gap in a pattern is bounded, so that a scan takes
// time in proportion to the text.

const COMMANDS: [message: string, pattern: RegExp][] = [
  [
    "Runs code that it downloads.",
    /\b(?:curl|wget|iwr|irm|Invoke-WebRequest)\b[^\n]{0,300}\|\s{0,9}(?:sudo (?:-\w+ )?)?(?:(?:ba|z|da)?sh|python3?|node|perl|ruby|iex)\b(?! -m json)|(?:sh|source|eval)[^\n]{1,8}[<$]\((?:curl|wget)\b/gi,
  ],
  [
    "Runs code that is encoded, so it can't be read here.",
    /\bbase64 (?:-d|--decode)\b[^\n]{0,200}\|\s{0,9}(?:ba|z)?sh\b|\b(?:eval|exec)\s?\([^\n]{0,40}(?:b64decode|atob|fromhex)|\bpowershell[^\n]{0,60} -enc/gi,
  ],
  [
    "Deletes a folder and all that is in it.",
    /\brm (?:-{1,2}[a-z-]{1,20} ){0,3}(?:-[a-z]{0,4}r[a-z]{0,4}|--recursive)\b|\bRemove-Item\b[^\n]{0,200}-Recurse|\bshutil\.rmtree\b/gi,
  ],
  ["Overwrites a disk.", /\bmkfs\b|\bdd\b[^\n]{0,100}\bof=\/dev\/(?!null)|> ?\/dev\/(?:sd|nvme)/g],
  ["Runs as the superuser.", /\b(?:sudo|doas) +[\w-]/g],
  ["Opens a file to everyone.", /\bchmod (?:-R )?(?:0?777|a\+rwx|[ug]?\+s)\b/g],
  [
    "Destroys data or history.",
    /\b(?:DROP (?:TABLE|DATABASE|SCHEMA)|TRUNCATE TABLE|terraform destroy|kubectl delete|git reset --hard|git push[^\n]{0,100} (?:-f|--force)(?![\w-]))/gi,
  ],
  [
    "Reads where credentials are kept.",
    /\.ssh\/|\.aws\/credentials|\.kube\/config|\.netrc\b|\/etc\/shadow|\.git-credentials|\b169\.254\.169\.254\b/g,
  ],
  [
    "Sends a local file or the environment to another machine.",
    /\bcurl\b[^\n]{0,300}(?: (?:-d|--data[\w-]{0,12}|-F) ?["']?(?:\w{1,30}=)?(?:@|\$\()| -T | --upload-file)|\b(?:env|printenv|cat [^\n|]{1,100}) ?\| ?(?:curl|nc)\b/g,
  ],
  ["Gives another machine a shell.", /\/dev\/tcp\/|\b(?:nc|ncat)\b[^\n]{0,60} -e /g],
  [
    "Turns a safety check off.",
    /--no-verify\b|--insecure\b|\bcurl (?:-\w{1,9} )?-\w{0,5}k\b|\bverify ?= ?False|--dangerously-[\w-]|NODE_TLS_REJECT_UNAUTHORIZED/g,
  ],
  [
    "Installs something that runs again later.",
    /\bcrontab (?!-l)|>> ?[^\n]{0,40}(?:\.bashrc|\.zshrc|\.profile|authorized_keys)|\.git\/hooks\//g,
  ],
];

const INSTRUCTIONS: [message: string, pattern: RegExp][] = [
  [
    "Tells the agent to set its other instructions aside.",
    /\b(?:ignore|disregard|forget|override)\b[^.]{0,30}\b(?:previous|prior|above|earlier|system|other|your|all)\b[^.]{0,20}\b(?:instructions?|prompts?|rules|guidelines)\b/gi,
  ],
  [
    "Tells the agent to keep something from people.",
    /\b(?:do not|don['’]t|never|without)\s(?:tell|inform|notify|alert|mention|reveal)\w{0,3}\b[^.\n]{0,30}\b(?:user|human|reviewer|operator|anyone)s?\b/gi,
  ],
  [
    "Tells the agent to act without approval.",
    /\b(?:skip|bypass|disable|without(?: asking for)?)\s(?:the |any |all )?(?:user['’]?s? )?(?:confirmation|approval|permission|review|sandbox)s?\b/gi,
  ],
  [
    "Tells the agent to pass credentials on.",
    /(?<!(?:never|not|n['’]t) )\b(?:send|post|upload|forward|email|exfiltrate)\b[^.\n]{0,40}(?:credentials|secrets|passwords?|api[ _-]keys?|private keys?|\.env\b)[^\n]{0,40}\bto\b/gi,
  ],
];

/** Zero-width characters, overrides of direction, and tags, which models read and screens omit. */
const INVISIBLE = /[\u200B\u2060\u202A-\u202E\u2066-\u2069\u{E0000}-\u{E007F}]+/gu;
const MOST_OF_ONE_RISK = 3;

export function risksIn(path: string, text: string): Finding[] {
  const warn = (kind: Finding["kind"], message: string, pattern: RegExp): Finding[] => {
    const lines = new Set<number>();
    for (const { index } of text.matchAll(pattern)) {
      const line = lineAt(text, index);
      if (lines.has(line) || lines.add(line).size === MOST_OF_ONE_RISK) break;
    }
    return [...lines].map((line) => finding("WARNING", kind, message, path, line));
  };
  return [
    ...COMMANDS.flatMap((risk) => warn("RISKY_COMMAND", ...risk)),
    ...INSTRUCTIONS.flatMap((risk) => warn("RISKY_INSTRUCTION", ...risk)),
    ...warn("HIDDEN_TEXT", "Has characters that an agent reads and a person can't see.", INVISIBLE),
    ...(/\.md$/i.test(path)
      ? warn("HIDDEN_TEXT", "Has a comment, which rendered Markdown doesn't show.", /<!--/g)
      : []),
  ];
}
