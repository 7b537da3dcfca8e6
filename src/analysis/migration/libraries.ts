export const targetLanguages = [
  "typescript",
  "javascript",
  "python",
  "go",
  "rust",
  "java",
  "csharp",
  "kotlin",
] as const;
export type TargetLanguage = (typeof targetLanguages)[number];

type Ecosystem = "javascript" | "python" | "go" | "rust" | "java" | "csharp";

export function ecosystemOf(language: string): string {
  return { typescript: "javascript", tsx: "javascript", kotlin: "java" }[language] ?? language;
}

/** Libraries that do one job. The first of each ecosystem is the one that is suggested. */
const jobs: Record<string, Record<Ecosystem, string>> = {
  "web server": {
    javascript: "fastify express hono koa @nestjs/common",
    python: "fastapi flask django starlette",
    go: "net/http github.com/gin-gonic/gin github.com/go-chi/chi",
    rust: "axum actix_web",
    java: "org.springframework.web",
    csharp: "Microsoft.AspNetCore",
  },
  "HTTP client": {
    javascript: "fetch axios got ky node-fetch undici",
    python: "httpx requests aiohttp urllib",
    go: "net/http",
    rust: "reqwest",
    java: "java.net.http okhttp3",
    csharp: "System.Net.Http",
  },
  JSON: {
    javascript: "JSON",
    python: "json orjson",
    go: "encoding/json",
    rust: "serde_json",
    java: "com.fasterxml.jackson com.google.gson",
    csharp: "System.Text.Json Newtonsoft.Json",
  },
  YAML: {
    javascript: "yaml js-yaml",
    python: "yaml",
    go: "gopkg.in/yaml.v3",
    rust: "yaml_rust2",
    java: "org.yaml.snakeyaml",
    csharp: "YamlDotNet",
  },
  validation: {
    javascript: "zod joi yup class-validator",
    python: "pydantic marshmallow",
    go: "github.com/go-playground/validator",
    rust: "validator",
    java: "jakarta.validation",
    csharp: "FluentValidation",
  },
  ORM: {
    javascript: "@prisma/client typeorm sequelize drizzle-orm knex",
    python: "sqlalchemy sqlmodel peewee",
    go: "gorm.io/gorm",
    rust: "diesel sea_orm",
    java: "jakarta.persistence org.hibernate",
    csharp: "Microsoft.EntityFrameworkCore",
  },
  PostgreSQL: {
    javascript: "pg postgres",
    python: "psycopg psycopg2 asyncpg",
    go: "github.com/jackc/pgx",
    rust: "sqlx tokio_postgres",
    java: "java.sql",
    csharp: "Npgsql",
  },
  SQLite: {
    javascript: "sqlite better-sqlite3 sqlite3",
    python: "sqlite3",
    go: "modernc.org/sqlite",
    rust: "rusqlite",
    java: "org.sqlite",
    csharp: "Microsoft.Data.Sqlite",
  },
  MongoDB: {
    javascript: "mongodb mongoose",
    python: "pymongo",
    go: "go.mongodb.org/mongo-driver",
    rust: "mongodb",
    java: "com.mongodb",
    csharp: "MongoDB.Driver",
  },
  Redis: {
    javascript: "redis ioredis",
    python: "redis",
    go: "github.com/redis/go-redis",
    rust: "redis",
    java: "redis.clients.jedis",
    csharp: "StackExchange.Redis",
  },
  Kafka: {
    javascript: "kafkajs",
    python: "confluent_kafka kafka",
    go: "github.com/segmentio/kafka-go",
    rust: "rdkafka",
    java: "org.apache.kafka",
    csharp: "Confluent.Kafka",
  },
  files: {
    javascript: "fs path os fs-extra",
    python: "pathlib os shutil tempfile io",
    go: "os path/filepath io",
    rust: "std::fs",
    java: "java.nio.file java.io",
    csharp: "System.IO",
  },
  processes: {
    javascript: "child_process execa",
    python: "subprocess",
    go: "os/exec",
    rust: "std::process",
    java: "java.lang.ProcessBuilder",
    csharp: "System.Diagnostics",
  },
  dates: {
    javascript: "date-fns dayjs moment luxon",
    python: "datetime time dateutil",
    go: "time",
    rust: "chrono",
    java: "java.time",
    csharp: "System.DateTimeOffset",
  },
  "regular expressions": {
    javascript: "RegExp",
    python: "re",
    go: "regexp",
    rust: "regex",
    java: "java.util.regex",
    csharp: "System.Text.RegularExpressions",
  },
  hashing: {
    javascript: "crypto",
    python: "hashlib hmac secrets",
    go: "crypto",
    rust: "sha2 ring",
    java: "java.security",
    csharp: "System.Security.Cryptography",
  },
  logging: {
    javascript: "pino winston",
    python: "logging structlog",
    go: "log/slog log",
    rust: "tracing log",
    java: "org.slf4j",
    csharp: "Microsoft.Extensions.Logging",
  },
  "command line": {
    javascript: "commander yargs",
    python: "argparse click typer",
    go: "flag github.com/spf13/cobra",
    rust: "clap",
    java: "picocli",
    csharp: "System.CommandLine",
  },
  UUIDs: {
    javascript: "uuid",
    python: "uuid",
    go: "github.com/google/uuid",
    rust: "uuid",
    java: "java.util.UUID",
    csharp: "System.Guid",
  },
  "web tokens": {
    javascript: "jose jsonwebtoken",
    python: "jwt",
    go: "github.com/golang-jwt/jwt",
    rust: "jsonwebtoken",
    java: "io.jsonwebtoken",
    csharp: "System.IdentityModel.Tokens.Jwt",
  },
  templates: {
    javascript: "nunjucks handlebars ejs",
    python: "jinja2",
    go: "html/template",
    rust: "minijinja tera",
    java: "org.thymeleaf",
    csharp: "Scriban",
  },
  concurrency: {
    javascript: "Promise worker_threads",
    python: "asyncio threading concurrent",
    go: "sync context",
    rust: "tokio",
    java: "java.util.concurrent",
    csharp: "System.Threading",
  },
  mathematics: {
    javascript: "Math",
    python: "math random",
    go: "math",
    rust: "std::f64",
    java: "java.lang.Math",
    csharp: "System.Math",
  },
  tests: {
    javascript: "vitest jest mocha",
    python: "pytest unittest",
    go: "testing",
    rust: "#[test]",
    java: "org.junit",
    csharp: "Xunit",
  },
};

export function counterpartOf(
  library: string,
  from: string,
  to: string,
): { job: string; replacement: string } | undefined {
  const name = library.replace(/^node:/, "");
  for (const [job, libraries] of Object.entries(jobs)) {
    const known = libraries[ecosystemOf(from) as Ecosystem]?.split(" ") ?? [];
    if (!known.some((each) => name === each || name.startsWith(`${each}/`) || name.startsWith(`${each}.`))) continue;
    const replacement = libraries[ecosystemOf(to) as Ecosystem]?.split(" ")[0];
    return replacement ? { job, replacement } : undefined;
  }
  return undefined;
}
