-- The planner isn't told which tenant it plans for, and would take each to be of average size. Among
-- many small ones, it would then find a row by going through all of a large tenant's. Told that
-- there is one tenant, it plans for the largest that it has seen, and such plans suit the others too.
CREATE PROCEDURE plan_for_largest_tenant(target regclass) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('ALTER TABLE %s ALTER tenant_id SET (n_distinct = 1)', target);
  IF (SELECT reltuples > 0 FROM pg_class WHERE oid = target) THEN
    EXECUTE format('ANALYZE %s (tenant_id)', target);
  END IF;
END $$;

DO $$
DECLARE target regclass;
BEGIN
  FOR target IN
    SELECT polrelid FROM pg_policy WHERE polname = 'own_tenant' AND polrelid <> 'tenants'::regclass
  LOOP
    CALL plan_for_largest_tenant(target);
  END LOOP;
END $$;

CREATE OR REPLACE PROCEDURE separate_tenants(target regclass, privileges text) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', target);
  EXECUTE format('CREATE POLICY own_tenant ON %s USING (tenant_id = (SELECT current_tenant()))', target);
  EXECUTE format('GRANT %s ON %s TO memhub_app', privileges, target);
  CALL plan_for_largest_tenant(target);
END $$;
