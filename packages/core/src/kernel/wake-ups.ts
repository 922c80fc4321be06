import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";

const CHANNEL = "memhub:moved";

/** Says only that a tenant's log has grown. A wake-up may be lost, so listeners also poll. */
export interface WakeUps {
  announce(tenantId: string): void;
  /** `here` is false for what another process announced. */
  listen(listener: (tenantId: string, here: boolean) => void): void;
  close(): void;
}

export function createWakeUps(redis: Redis | null): WakeUps {
  const self = randomUUID();
  const listeners: ((tenantId: string, here: boolean) => void)[] = [];
  const lost = (): void => undefined;

  const subscriber = redis?.duplicate({ lazyConnect: false, autoResubscribe: false });
  subscriber
    ?.on("error", lost)
    .on("ready", () => void subscriber.subscribe(CHANNEL).catch(lost))
    .on("message", (_channel: string, message: string) => {
      const [sender, tenantId = ""] = message.split(" ");
      if (sender !== self) for (const listener of listeners) listener(tenantId, false);
    });

  return {
    announce(tenantId) {
      redis?.publish(CHANNEL, `${self} ${tenantId}`).catch(lost);
      for (const listener of listeners) listener(tenantId, true);
    },
    listen: (listener) => void listeners.push(listener),
    close: () => subscriber?.disconnect(),
  };
}
