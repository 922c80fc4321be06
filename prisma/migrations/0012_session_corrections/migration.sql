-- Which of an agent's sessions was shown the memories: a digest of the name that it gave.
ALTER TABLE receipts ADD COLUMN agent_session uuid;

-- When a session was last told, and until when callers that name no session are told again.
ALTER TABLE corrections ADD COLUMN told_at timestamptz(3), ADD COLUMN repeat_until timestamptz(3);
GRANT UPDATE (told_at, repeat_until) ON corrections TO memhub_app;

-- The sessions that were shown a corrected memory, and haven't been told yet.
CREATE TABLE untold_sessions (
  tenant_id uuid NOT NULL DEFAULT current_tenant(),
  agent_id uuid NOT NULL,
  sequence bigint NOT NULL,
  agent_session uuid NOT NULL,
  PRIMARY KEY (tenant_id, agent_id, sequence, agent_session),
  FOREIGN KEY (tenant_id, agent_id, sequence) REFERENCES corrections ON DELETE CASCADE
);
CREATE INDEX untold_sessions_by_session ON untold_sessions (tenant_id, agent_session);
CALL separate_tenants('untold_sessions', 'SELECT, INSERT, DELETE');
