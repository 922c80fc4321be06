export interface EnvelopeJson {
  ok: boolean;
  /** The command's words, such as `skills.list`. */
  operation: string;
  /** The hub that the command used, if any. */
  hub?: string;
  data: unknown;
  warnings: string[];
  error?: { code: string; message: string };
}

/** What `--format json` prints. It is printed last, so that it has every warning and the outcome. */
class Envelope {
  isWanted = false;
  isDue = true;
  hub?: string;
  readonly operation: string[] = [];
  #data: unknown = null;
  #warnings: string[] = [];

  hold(data: unknown): void {
    this.#data = data;
    this.isDue = true;
  }

  warn(text: string): void {
    if (this.isWanted) this.#warnings.push(text);
  }

  take(error?: EnvelopeJson["error"]): EnvelopeJson {
    const [data, warnings] = [this.#data, this.#warnings];
    [this.#data, this.#warnings, this.isDue] = [null, [], false];
    return {
      ok: !error,
      operation: this.operation.join("."),
      hub: this.hub,
      data,
      warnings,
      error,
    };
  }
}

export const envelope: Envelope = new Envelope();
