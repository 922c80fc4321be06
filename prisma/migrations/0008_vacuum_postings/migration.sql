-- Keyword search reads postings from their index alone, but only those that a vacuum has seen. By
-- default, a fifth of the table may be waiting for one.
ALTER TABLE postings SET (autovacuum_vacuum_insert_scale_factor = 0.02);
