import { openPool, withSession, type Connection, type Session } from "./connection.js";
import { DatabaseSetupError } from "./errors.js";

const OLDEST_POSTGRES = 16;

export async function connectToServer(url: string, size: number = 10): Promise<Connection> {
  const address = URL.parse(url);
  if (!address || !/^postgres(ql)?:$/.test(address.protocol)) {
    throw new DatabaseSetupError(
      "DATABASE_URL must look like postgres://user:password@host:5432/database.",
    );
  }
  const pool = openPool({
    connectionString: url,
    application_name: "memhub",
    max: size,
    connectionTimeoutMillis: 5_000,
    idleTimeoutMillis: 300_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  });
  try {
    await withSession(pool, assertSupported);
  } catch (error) {
    await pool.end();
    if (error instanceof DatabaseSetupError) throw error;
    const { message, code } = error as NodeJS.ErrnoException;
    throw new DatabaseSetupError(
      `Can't connect to PostgreSQL at ${address.host}${address.pathname}: ${message || code}. Check DATABASE_URL.`,
      { cause: error },
    );
  }
  return { pool, size, close: () => pool.end() };
}

async function assertSupported(session: Session): Promise<void> {
  const { rows } = await session.query<{ major: number; pgvector: boolean; encoding: string }>(`
    SELECT current_setting('server_version_num')::int / 10000 AS major,
           current_setting('server_encoding') AS encoding,
           EXISTS (
             SELECT FROM pg_available_extensions
             WHERE name = 'vector'
               AND string_to_array(coalesce(installed_version, default_version), '.')::int[] >= '{0,8}'
           ) AS pgvector`);
  const server = rows[0];
  if (!server || server.major < OLDEST_POSTGRES) {
    throw new DatabaseSetupError(
      `DATABASE_URL names PostgreSQL ${server?.major}; Memhub needs ${OLDEST_POSTGRES} or later.`,
    );
  }
  if (!server.pgvector) {
    throw new DatabaseSetupError(
      "The server in DATABASE_URL lacks pgvector 0.8 or later. Install or update that extension.",
    );
  }
  if (server.encoding !== "UTF8") {
    throw new DatabaseSetupError(
      `The database in DATABASE_URL is encoded as ${server.encoding}. Create it with ENCODING 'UTF8'.`,
    );
  }
}
