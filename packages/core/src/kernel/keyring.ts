import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";

const SEALED = "sealed:";
const CIPHER = "aes-256-gcm";
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

export const KEY_MISSING =
  "This process lacks the key that webhooks are encrypted with. Set MEMHUB_ENCRYPTION_KEY to it, or to the text of the hub's encryption.key file, and restart.";

/** Encrypts what the hub must store and be able to read back. A sealed text names its key. */
export interface Keyring {
  /** The keys that it can open with. */
  ids: string[];
  /** Null if this process has no key that the others share. */
  seal: ((text: string) => string) | null;
  /** Null without the key. A text that was stored before there was encryption is returned as it is. */
  open(stored: string): string | null;
  /** False while the key may still vanish with this process's disk, and so must not take the place of plain text. */
  lasting: boolean;
}

export function keyIdOf(secret: string): string {
  return derive(secret, "id", 8).toString("hex");
}

/** The id of the key that a stored text needs, or null if it is plain. */
export function keyIdIn(stored: string): string | null {
  return stored.startsWith(SEALED) ? (stored.split(":")[1] ?? "") : null;
}

export function keyringOf(
  secrets: readonly string[],
  sealing: string | null,
  lasting: boolean,
): Keyring {
  const keys = new Map(secrets.map((secret) => [keyIdOf(secret), derive(secret, "key", 32)]));
  return {
    ids: [...keys.keys()],
    lasting,
    seal:
      sealing === null
        ? null
        : (text) => {
            const nonce = randomBytes(NONCE_BYTES);
            const cipher = createCipheriv(CIPHER, derive(sealing, "key", 32), nonce);
            const body = Buffer.concat([
              nonce,
              cipher.update(text),
              cipher.final(),
              cipher.getAuthTag(),
            ]);
            return `${SEALED}${keyIdOf(sealing)}:${body.toString("base64url")}`;
          },
    open(stored) {
      const id = keyIdIn(stored);
      if (id === null) return stored;
      const key = keys.get(id);
      if (!key) return null;
      const body = Buffer.from(stored.split(":")[2] ?? "", "base64url");
      try {
        const cipher = createDecipheriv(CIPHER, key, body.subarray(0, NONCE_BYTES), {
          authTagLength: TAG_BYTES,
        });
        cipher.setAuthTag(body.subarray(-TAG_BYTES));
        return Buffer.concat([
          cipher.update(body.subarray(NONCE_BYTES, -TAG_BYTES)),
          cipher.final(),
        ]).toString();
      } catch {
        return null;
      }
    },
  };
}

/** The stored text under today's key, if this process can bring that about. */
export function resealed(keyring: Keyring, stored: string): string {
  const text = keyIdIn(stored) === keyring.ids[0] ? null : keyring.open(stored);
  return text !== null && keyring.seal ? keyring.seal(text) : stored;
}

function derive(secret: string, purpose: string, bytes: number): Buffer {
  return Buffer.from(hkdfSync("sha256", secret, "memhub", purpose, bytes));
}
