import type { ServerResponse } from "node:http";
import {
  asCaller,
  asHubError,
  HubError,
  type Caller,
  type Hub,
  type Identity,
  type WorkKind,
} from "@memhub/core";
import { forEndUser, identify, inAgentSession, type Credentials } from "@memhub/core/identity";
import DataLoader from "dataloader";
import { startTrace, traceOf, type Trace } from "../monitoring/trace.js";

type Finder<Row> = (hub: Hub, caller: Caller, ids: readonly string[]) => Promise<Row[]>;

/** An operation that was admitted. */
export interface Work {
  kind: WorkKind;
  /** The top-level fields that have begun. */
  begun: Promise<unknown>[];
  /** A failed field can end an operation while its other fields still wait. */
  isOver: boolean;
}

/** One request. A request without a valid key may introspect; it is refused when it asks who calls. */
export class Context {
  readonly requestId: string;
  work: Work | undefined;
  /** Until it is, nothing that was resolved depends on the caller. */
  wasAskedWho: boolean = false;
  // Not a #private field: Apollo works on a shallow clone, which would lack it.
  private readonly loaders = new Map<Finder<unknown>, DataLoader<string, unknown[]>>();

  private constructor(
    readonly hub: Hub,
    public admission: PromiseSettledResult<Identity>,
    readonly trace: Trace,
    /** Whether the connection has closed, so that no answer can reach the caller. */
    readonly hasLeft: () => boolean,
    /** Those of the request that were admitted. */
    readonly operations: Context[] = [],
  ) {
    this.requestId = trace.requestId;
  }

  static async open(
    hub: Hub,
    credentials: Credentials,
    { trace = startTrace(), hasLeft }: { trace?: Trace; hasLeft: () => boolean },
  ): Promise<Context> {
    const [admission] = await Promise.allSettled([identify(hub, credentials)]);
    if (admission.status === "fulfilled" && admission.value.kind !== "OPERATOR") {
      const { tenant, id: actorId, keyId } = admission.value;
      Object.assign(trace, { tenantId: tenant.id, actorId, keyId });
    }
    return new Context(hub, admission, trace, hasLeft);
  }

  static overHttp(hub: Hub, credentials: Credentials, response: ServerResponse): Promise<Context> {
    const hasLeft = (): boolean => response.destroyed;
    return Context.open(hub, credentials, { trace: traceOf(response), hasLeft });
  }

  begin(work: Work, caller: Caller): void {
    this.work = work;
    this.operations.push(this);
    this.admission = { status: "fulfilled", value: caller };
  }

  /** For one event of a subscription, with the rights that its caller has by then. */
  as(caller: Caller): Context {
    return new Context(this.hub, { status: "fulfilled", value: caller }, this.trace, this.hasLeft);
  }

  /** For one of the several operations that serve a request to another route. */
  forOperation({ agentSession, endUser }: Credentials): Context {
    let { admission } = this;
    try {
      const value = inAgentSession(forEndUser(this.identity, endUser), agentSession);
      admission = { status: "fulfilled", value };
    } catch (reason) {
      admission = { status: "rejected", reason };
    }
    const trace = startTrace(this.requestId);
    return new Context(this.hub, admission, trace, this.hasLeft, this.operations);
  }

  /** Why the request wasn't admitted, if it wasn't. */
  get refusal(): HubError | null {
    if (this.admission.status === "fulfilled") return null;
    return (
      asHubError(this.admission.reason) ??
      new HubError("UNAVAILABLE", "Can't check the key just now. Try again.")
    );
  }

  get identity(): Identity {
    this.wasAskedWho = true;
    if (this.admission.status === "rejected") throw this.admission.reason;
    return this.admission.value;
  }

  get caller(): Caller {
    return asCaller(this.identity);
  }

  /**
   * The rows that `find` gives for one id. Calls from sibling fields become one call of `find`.
   * Nothing is cached, because a later mutation of the same request must see what an earlier did.
   */
  load<Row extends { id: string }>(find: Finder<Row>, id: string): Promise<Row[]> {
    let loader = this.loaders.get(find);
    if (!loader) {
      const batch = async (ids: readonly string[]): Promise<Row[][]> => {
        const rows = await find(this.hub, this.caller, [...new Set(ids)]);
        return ids.map((each) => rows.filter((row) => row.id === each));
      };
      loader = new DataLoader<string, unknown[]>(batch, { cache: false });
      this.loaders.set(find, loader);
    }
    return loader.load(id.toLowerCase()) as Promise<Row[]>;
  }

  async loadOne<Row extends { id: string }>(find: Finder<Row>, id: string): Promise<Row | null> {
    return (await this.load(find, id))[0] ?? null;
  }
}
