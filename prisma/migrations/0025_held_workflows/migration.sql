-- Set where the scanner found text that could steer other agents.
ALTER TABLE workflows ADD COLUMN held boolean NOT NULL DEFAULT false;
ALTER TABLE workflow_evidence ADD COLUMN held boolean NOT NULL DEFAULT false;
