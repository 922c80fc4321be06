export default {
  schema: "../../apps/api/schema.graphql",
  documents: ["src/**/*.{ts,tsx}", "!src/generated/**"],
  // Enums keep the order of the schema, in which tiers and roles rise.
  config: { sort: false },
  generates: {
    "src/generated/": {
      preset: "client",
      presetConfig: { fragmentMasking: false },
      config: {
        documentMode: "string",
        enumsAsConst: true,
        skipTypename: true,
        useTypeImports: true,
        strictScalars: true,
        scalars: { ID: "string", JSON: "unknown", DateTime: "string" },
      },
    },
  },
};
