-- An edit that needs approval waits here, so that the memory stays in use. It goes when its review closes.
ALTER TABLE reviews ADD COLUMN edit jsonb,
  DROP CONSTRAINT reviews_kind_check,
  ADD CONSTRAINT reviews_kind_check
    CHECK (kind IN ('PROMOTION', 'CONFLICT', 'REVIVAL', 'HELD_WRITE', 'RULE', 'SKILL', 'PREFERENCE', 'EDIT')),
  ADD CONSTRAINT reviews_edit_check CHECK ((edit IS NOT NULL) = (kind = 'EDIT' AND status = 'OPEN'));
