-- Most tenants have one or two rows in these tables. A planner that knows this looks a row up by its
-- tenant alone, and so goes through all of a large tenant's. It is told to expect a hundred for each.
ALTER TABLE actors ALTER tenant_id SET (n_distinct = -0.01);
ALTER TABLE api_keys ALTER tenant_id SET (n_distinct = -0.01);
ALTER TABLE fleets ALTER tenant_id SET (n_distinct = -0.01);
ALTER TABLE sessions ALTER tenant_id SET (n_distinct = -0.01);
