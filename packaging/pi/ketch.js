// ketch's tools for pi. This is an MCP client, and builds no command line: a URL there would count
// as one that the operator named, and so could be private.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { Text } from "@earendil-works/pi-tui";

const LOAD_MS = 5000, EXIT_MS = 3000, DOCTOR_MS = 60000, STDERR_KEPT = 4096;
const PI_TOOLS = ["read", "bash", "powershell", "edit", "write", "grep", "find", "ls", "codemode", "tool_search"];
const TOOLS = {
  search: { label: "Search", snippet: "Search the web", rule: "Cite the URL of what you learn through NAME." },
  scrape: { label: "Read page", snippet: "Read a web page or PDF as Markdown",
            rule: "With NAME, read a long page in parts: give focus, or pass next_cursor as cursor." },
  code: { label: "Code search", snippet: "Search public source code" },
  docs: { label: "Docs", snippet: "Search a library's documentation" },
  crawl: { label: "Crawl", snippet: "Read many pages of one site" },
  tag: { label: "Bookmarks", snippet: "Keep URLs under a name" },
  arxiv: { label: "arXiv", snippet: "Search papers on arXiv" },
  github: { label: "GitHub", snippet: "Search repositories on GitHub" },
};
const LITE = {
  search: { name: "web_search", shown: ["query", "limit"], description: "Search the web." },
  scrape: { name: "web_fetch", shown: ["url", "focus", "cursor"], description: "Read a web page or PDF as Markdown." },
};

const isString = (value) => typeof value === "string";
const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
const isBoolean = (value) => typeof value === "boolean";
const isOneOf = (...choices) => (value) => choices.includes(value);
const TOOL_RULES = {
  enabled: isBoolean, description: isString, prompt_snippet: isString,
  name: (value) => isString(value) && /^\w{1,64}$/.test(value),
  prompt_guidelines: (value) => Array.isArray(value) && value.every(isString),
};
const RULES = {
  command: isString, preset: isOneOf("all", "lite"), activation: isOneOf("eager", "deferred"),
  max_bytes: Number.isInteger, max_lines: Number.isInteger, spill: isBoolean,
  tools: Object.fromEntries(Object.keys(TOOLS).map((id) => [id, TOOL_RULES])),
};

// Never a project's own file, since it names a program.
const settingsPath = () => join(process.env.PI_CODING_AGENT_DIR || join(homedir(), ".pi/agent"), "ketch.json");

function check(value, rule, field) {
  if (!rule || !(isObject(rule) ? isObject : rule)(value))
    throw new Error(`${settingsPath()}: ${field || "the file"} ${rule ? "has an invalid value" : "is unknown"}`);
  for (const key of isObject(rule) ? Object.keys(value) : [])
    check(value[key], Object.hasOwn(rule, key) && rule[key], field ? `${field}.${key}` : key);
}

function readSettings() {
  let settings = {};
  try {
    settings = JSON.parse(readFileSync(settingsPath(), "utf8"));
  } catch (error) {
    if (error.code !== "ENOENT") throw new Error(`${settingsPath()}: ${error.message}`);
  }
  check(settings, RULES, "");
  return { tools: {}, ...settings, command: settings.command || process.env.KETCH_PI_BIN || "ketch" };
}

function environment(settings) {
  const within = (least, most, value = most) => String(Math.min(Math.max(value, least), most));
  return { ...process.env, KETCH_MCP_STYLE: "text", KETCH_MCP_SPILL: String(settings.spill ?? true),
           KETCH_MCP_MAX_BYTES: within(1000, 51200, settings.max_bytes),
           KETCH_MCP_MAX_LINES: within(50, 2000, settings.max_lines) };
}

async function fillForm(ui, { message, requestedSchema }) {
  const content = {};
  for (const [key, field] of Object.entries(requestedSchema?.properties ?? {})) {
    const title = field.title ?? key;
    content[key] = await (field.enum ? ui.select(title, field.enum)
      : field.type === "boolean" ? ui.confirm(title, field.description ?? "") : ui.input(title, field.description));
    if (content[key] === undefined) return { action: "cancel" };
  }
  return await ui.confirm("ketch", message) ? { action: "accept", content } : { action: "cancel" };
}

// One `ketch mcp serve`. Without `ui` it is never answered on the person's behalf.
class Server {
  calls = new Map();
  lastId = 0;
  stderr = "";
  unread = "";

  constructor(settings, ui) {
    this.ui = ui;
    this.child = spawn(settings.command, ["mcp", "serve"], { env: environment(settings) });
    this.child.stdin.on("error", () => {}); // its exit tells more
    this.child.stderr.setEncoding("utf8").on("data", (text) => { this.stderr = (this.stderr + text).slice(-STDERR_KEPT); });
    this.child.stdout.setEncoding("utf8").on("data", (text) => this.read(text));
    this.exited = new Promise((resolve) => this.child.on("error", resolve).on("close", () => resolve()))
      .then((error) => this.fail(error?.message ?? (this.stderr.trim().split("\n").pop() || "ketch exited")));
    this.ready = this.request("initialize", {
      protocolVersion: "2025-11-25", capabilities: ui ? { elicitation: {} } : {}, clientInfo: { name: "pi", version: "1" },
    }).then(() => this.send({ method: "notifications/initialized" }));
  }

  send(message) {
    this.child.stdin.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
  }

  // Not readline, which also splits at characters that JSON may hold.
  read(text) {
    const lines = (this.unread + text).split("\n");
    this.unread = lines.pop();
    try {
      for (const line of lines) this.take(JSON.parse(line));
    } catch {
      this.fail("the program does not speak MCP");
      this.child.kill("SIGKILL");
    }
  }

  take({ id, method, params, result, error }) {
    if (method === "notifications/progress")
      this.calls.get(params.progressToken)?.onProgress?.(params);
    else if (method === "elicitation/create" && this.ui)
      fillForm(this.ui, params).catch(() => ({ action: "cancel" })).then((answer) => this.send({ id, result: answer }));
    else if (method && id !== undefined)
      this.send({ id, error: { code: -32601, message: "method not found" } });
    else if (!method && error)
      this.calls.get(id)?.reject(new Error(`[validation] ${error.message}`));
    else if (!method)
      this.calls.get(id)?.resolve(result);
  }

  fail(reason) {
    this.failure ??= new Error(`[upstream] ${reason}`);
    for (const call of this.calls.values()) call.reject(this.failure);
  }

  request(method, params, signal, onProgress) {
    const id = ++this.lastId;
    const cancel = () => {
      this.send({ method: "notifications/cancelled", params: { requestId: id } });
      this.calls.get(id).reject(new Error("[cancelled] the call was aborted"));
    };
    return new Promise((resolve, reject) => {
      this.calls.set(id, { resolve, reject, onProgress });
      if (this.failure) return reject(this.failure);
      if (signal?.aborted) return cancel();
      signal?.addEventListener("abort", cancel);
      this.send({ id, method, params: { ...params, _meta: { progressToken: id } } });
    }).finally(() => {
      this.calls.delete(id);
      signal?.removeEventListener("abort", cancel);
    });
  }

  async close(patienceMs = EXIT_MS) {
    const timer = setTimeout(() => this.child.kill("SIGKILL"), patienceMs);
    this.child.stdin.end();
    await this.exited;
    clearTimeout(timer);
  }
}

// pi also loads packages for commands that end at once, so this server must not stay.
async function listTools(settings) {
  const server = new Server(settings);
  const timer = setTimeout(() => server.fail("it did not answer within 5 s"), LOAD_MS);
  try {
    await server.ready;
    return (await server.request("tools/list", {})).tools;
  } finally {
    clearTimeout(timer);
    await server.close(server.failure ? 0 : EXIT_MS);
  }
}

const standIn = (name, argument) => ({
  name, description: TOOLS[name].snippet,
  inputSchema: { type: "object", properties: { [argument]: { type: "string" } }, required: [argument] },
});

const oneLine = (text) => String(text).replace(/[\s\p{Cc}]+/gu, " ").slice(0, 200);

function summary({ content, details }) {
  const { results, backend, title, words, failures } = details ?? {};
  if (results === undefined) return oneLine(content[0]?.text ?? "");
  const found = words === undefined ? `${results} results${backend ? ` from ${backend}` : ""}` : `${title}, ${words} words`;
  return oneLine(failures ? `${found}, ${failures} failed` : found);
}

function describe(tool, settings) {
  const id = tool._meta?.["ketch/tool"] ?? tool.name, usual = TOOLS[id], own = settings.tools[id] ?? {};
  const lite = settings.preset === "lite" ? LITE[id] : {};
  if (!lite || own.enabled === false) return undefined;
  const name = own.name ?? lite.name ?? (id === tool.name ? `ketch_${id}` : tool.name);
  const shown = Object.entries(tool.inputSchema.properties).filter(([key]) => lite.shown?.includes(key));
  return {
    id, name, label: usual?.label ?? id, annotations: tool.annotations,
    description: own.description ?? lite.description ?? tool.description,
    parameters: lite.shown ? { ...tool.inputSchema, properties: Object.fromEntries(shown), required: [lite.shown[0]] } : tool.inputSchema,
    promptSnippet: own.prompt_snippet ?? usual?.snippet ?? id,
    promptGuidelines: own.prompt_guidelines ?? (usual?.rule ? [usual.rule.replace("NAME", name)] : []),
    exposure: settings.activation === "deferred" ? "deferred" : "direct",
    renderCall: (args) => new Text(oneLine(`${name} ${args?.query ?? args?.url ?? args?.urls ?? args?.operation ?? ""}`), 0, 0),
    renderResult: (result, { expanded }) => new Text(expanded ? result.content[0]?.text ?? "" : summary(result), 0, 0),
  };
}

export default async function (pi) {
  const settings = readSettings(), names = new Set(PI_TOOLS);
  let server, unusable;

  const tools = await listTools(settings).catch((error) => {
    unusable = `[precondition] cannot run ${settings.command}: ${error.message.replace(/^\[\w+\] /, "")}; ` +
      "ask the user to install ketch or mend its config, and then to run /reload";
    return [standIn("search", "query"), standIn("scrape", "url")];
  });

  const execute = (name) => async (callId, args, signal, onUpdate, context) => {
    if (unusable) throw new Error(unusable);
    if (!server || server.failure) server = new Server(settings, context?.hasUI ? context.ui : undefined);
    const current = server;
    await current.ready;
    const result = await current.request("tools/call", { name, arguments: args }, signal, ({ progress, total }) =>
      onUpdate?.({ content: [{ type: "text", text: `${progress} of ${total}` }], details: { progress, total } }));
    if (result.isError) throw new Error(result.content[0].text);
    return { content: result.content, details: result.structuredContent ?? result._meta?.["ketch/summary"] };
  };

  for (const tool of tools) {
    const { id, ...definition } = describe(tool, settings) ?? {};
    if (!id) continue;
    if (names.has(definition.name))
      throw new Error(`${settingsPath()}: tools.${id}.name: another tool is called ${definition.name}`);
    names.add(definition.name);
    pi.registerTool({ ...definition, execute: execute(tool.name) });
  }

  pi.registerCommand("ketch-doctor", {
    description: "Check ketch's config, sandbox and providers",
    handler: async (args, context) => {
      const { stdout, stderr, code } = await pi.exec(settings.command, ["doctor"], { timeout: DOCTOR_MS });
      context.ui.notify(stdout + stderr || unusable || "ketch doctor printed nothing", code === 0 ? "info" : "warning");
    },
  });
  if (settings.activation === "deferred")
    pi.on("session_start", () => pi.setActiveTools([...new Set([...pi.getActiveTools(), "tool_search"])]));
  pi.on("session_shutdown", async () => {
    const closing = server;
    server = undefined;
    await closing?.close();
  });
}
