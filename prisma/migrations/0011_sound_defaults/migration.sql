-- A memory with personal data, as those who get it masked see it. They filter and search these
-- tables in place of its own columns and postings. A job fills them for what is already stored.
CREATE TABLE masked_labels (
  tenant_id uuid NOT NULL DEFAULT current_tenant(),
  memory_id uuid NOT NULL,
  tags text[] NOT NULL,
  labels jsonb NOT NULL,
  PRIMARY KEY (tenant_id, memory_id),
  FOREIGN KEY (tenant_id, memory_id) REFERENCES memories ON DELETE CASCADE
);

CREATE TABLE masked_postings (
  tenant_id uuid NOT NULL DEFAULT current_tenant(),
  memory_id uuid NOT NULL,
  frequency integer NOT NULL,
  term_count integer NOT NULL,
  term text COLLATE "C" NOT NULL,
  PRIMARY KEY (tenant_id, term, memory_id)
);
CREATE INDEX masked_postings_by_memory ON masked_postings (tenant_id, memory_id);

CALL separate_tenants('masked_labels', 'SELECT, INSERT, DELETE');
CALL separate_tenants('masked_postings', 'SELECT, INSERT, DELETE');
CREATE INDEX memories_with_personal_data ON memories (tenant_id, id) WHERE pii <> '{}';
GRANT UPDATE (personal) ON mentions, relations TO memhub_app;

-- Tags, metadata and source have joined the fingerprint, after a dot. The hub completes the older
-- fingerprints as it starts, and this index, empty from then on, finds them.
CREATE INDEX memories_with_short_fingerprints ON memories (tenant_id, id)
  WHERE strpos(fingerprint, '.') = 0
    AND (source IS NOT NULL OR metadata <> '{}' OR 'tags' = ANY (supplied) AND tags <> '{}');

-- Names the key that the hub's processes encrypt with, so that none makes a second. It belongs to
-- no tenant, and is only a digest: the key itself is never in the database.
CREATE TABLE encryption_key (id text PRIMARY KEY);
ALTER TABLE encryption_key ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY directory ON encryption_key USING (current_setting('memhub.directory', true) = 'on');
GRANT SELECT, INSERT, DELETE ON encryption_key TO memhub_app;
