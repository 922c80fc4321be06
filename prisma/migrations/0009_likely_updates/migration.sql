-- The later memory may have outdated the earlier, and nobody has said so yet.
CREATE TABLE likely_updates (
  tenant_id uuid NOT NULL DEFAULT current_tenant(),
  earlier_id uuid NOT NULL,
  later_id uuid NOT NULL CHECK (later_id <> earlier_id),
  likelihood float8 NOT NULL,
  -- The two are one statement, with some part changed.
  restates boolean NOT NULL DEFAULT false,
  created_at timestamptz(3) NOT NULL,
  -- Someone said that both hold.
  dismissed_at timestamptz(3),
  PRIMARY KEY (tenant_id, earlier_id, later_id),
  FOREIGN KEY (tenant_id, earlier_id) REFERENCES memories ON DELETE CASCADE,
  FOREIGN KEY (tenant_id, later_id) REFERENCES memories ON DELETE CASCADE
);
CREATE INDEX likely_updates_by_later ON likely_updates (tenant_id, later_id);
CALL separate_tenants('likely_updates', 'SELECT, INSERT, UPDATE, DELETE');

-- A job looks for the likely updates of a memory that wasn't compared with others as it was written.
ALTER TABLE memories ADD COLUMN compared boolean NOT NULL DEFAULT false;
CREATE INDEX memories_yet_to_compare ON memories (tenant_id, id) WHERE NOT compared;

-- When the actor last settled a memory of its own against others.
ALTER TABLE actors ADD COLUMN settled_at timestamptz(3);

ALTER TABLE supersessions DROP CONSTRAINT supersessions_basis_check,
  ADD CHECK (basis IN ('EXPLICIT', 'KEY', 'DETECTED', 'LIKELY', 'MODEL', 'MERGED'));
ALTER TABLE reviews DROP CONSTRAINT reviews_kind_check,
  ADD CHECK (kind IN ('PROMOTION', 'CONFLICT', 'REVIVAL', 'HELD_WRITE', 'RULE', 'SKILL'));
