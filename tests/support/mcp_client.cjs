// Usage: node mcp_client.cjs KIND COMMAND... < calls.json
// Makes the calls with an official client, which checks each result against our schema for it.
"use strict";

const fs = require("fs");

const [kind, command, ...args] = process.argv.slice(2);
const isOld = kind === "sdk";
const { Client } = require(`@modelcontextprotocol/${isOld ? "sdk/client/index.js" : "client"}`);
const { StdioClientTransport } = require(
	`@modelcontextprotocol/${isOld ? "sdk/client/stdio.js" : "client/stdio"}`);

async function main() {
	const options = kind === "stateless" ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {};
	const client = new Client({ name: "test", version: "1" }, options);

	await client.connect(new StdioClientTransport({ command, args, env: process.env }));

	const report = { tools: (await client.listTools()).tools, results: [], progress: 0 };
	const extra = { onprogress: () => report.progress++ };

	for (const call of JSON.parse(fs.readFileSync(0, "utf8")))
		report.results.push(await client.callTool(call, ...(isOld ? [undefined, extra] : [extra])));
	await client.close();
	console.log(JSON.stringify(report));
}

main().catch((error) => {
	console.error(error);
	process.exit(1);
});
