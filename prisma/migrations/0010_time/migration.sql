-- The offset from UTC, in minutes, with which the writer gave `occurred_at`.
ALTER TABLE memories ADD COLUMN utc_offset integer NOT NULL DEFAULT 0;

CREATE INDEX memories_by_time ON memories (tenant_id, occurred_at);
CREATE INDEX memory_revisions_ended ON memory_revisions (tenant_id, valid_to)
  WHERE valid_to IS NOT NULL;
