import { graphql } from "@/generated";

graphql(`
  fragment Who on Actor {
    id
    name
    kind
    trust
  }
`);

graphql(`
  fragment MemoryRow on Memory {
    id
    revision
    title
    fullTitle
    type
    status
    scope
    minTrust
    endUser
    pii
    record {
      successes
      failures
      summary
    }
    createdAt
    fleet {
      name
    }
    author {
      ...Who
    }
  }
`);

graphql(`
  fragment MemoryText on Memory {
    ...MemoryRow
    content
    masked
    occurredAt
    piiSpans {
      kind
      start
      end
    }
  }
`);
