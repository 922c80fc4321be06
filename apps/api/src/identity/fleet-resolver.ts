import type * as core from "@memhub/core";
import * as identity from "@memhub/core/identity";
import { Arg, Args, Ctx, ID, InputType, Mutation, ObjectType, Query, Resolver } from "type-graphql";
import type { Context } from "../graphql/context.js";
import { Required } from "../graphql/fields.js";
import { connectionOf, PageArgs } from "../graphql/paging.js";
import { DateTime } from "../graphql/scalars.js";
import { Fleet } from "./types.js";

@ObjectType({
  description: "Lets the `STANDARD` agents of one fleet read the `TEAM` memories of another.",
  simpleResolvers: true,
})
class FleetGrant {
  @Required(() => ID, "The grant's id.")
  id!: string;

  @Required(() => Fleet, "The fleet that may read.")
  reader!: Fleet;

  @Required(() => Fleet, "The fleet whose memories it may read.")
  source!: Fleet;

  @Required(() => DateTime, "When it was granted.")
  createdAt!: Date;
}

@InputType({ description: "A new fleet." })
class CreateFleetInput {
  @Required(() => String, "Unique in the tenant, whatever the letter case.")
  name!: string;
}

@InputType({ description: "A new grant. It works in one direction, and only for reading." })
class GrantFleetAccessInput {
  @Required(() => String, "The name of the fleet that may read.")
  reader!: string;

  @Required(() => String, "The name of the fleet whose memories it may read.")
  source!: string;
}

const FleetConnection = connectionOf(Fleet);
const FleetGrantConnection = connectionOf(FleetGrant);

@Resolver()
export class FleetResolver {
  @Query(() => FleetConnection, { description: "The tenant's fleets, oldest first. For people." })
  fleets(
    @Ctx() { hub, caller }: Context,
    @Args(() => PageArgs) args: PageArgs,
  ): Promise<core.Page<core.Fleet>> {
    return identity.listFleets(hub, caller, args);
  }

  @Query(() => FleetGrantConnection, { description: "Which fleet may read which. For people." })
  fleetGrants(
    @Ctx() { hub, caller }: Context,
    @Args(() => PageArgs) args: PageArgs,
  ): Promise<core.Page<identity.FleetGrant>> {
    return identity.listFleetGrants(hub, caller, args);
  }

  @Mutation(() => Fleet, {
    description: "Creates a fleet, or returns the one of that name. For admins.",
  })
  createFleet(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => CreateFleetInput) input: CreateFleetInput,
  ): Promise<core.Fleet> {
    return identity.createFleet(hub, caller, input);
  }

  @Mutation(() => FleetGrant, {
    description: "Lets one fleet read another. Granting twice changes nothing. For admins.",
  })
  grantFleetAccess(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => GrantFleetAccessInput) input: GrantFleetAccessInput,
  ): Promise<identity.FleetGrant> {
    return identity.grantFleetAccess(hub, caller, input);
  }

  @Mutation(() => FleetGrant, { description: "Ends a grant at once. For admins." })
  revokeFleetGrant(
    @Ctx() { hub, caller }: Context,
    @Arg("id", () => ID, { description: "The grant's id." }) id: string,
  ): Promise<identity.FleetGrant> {
    return identity.revokeFleetGrant(hub, caller, id);
  }
}
