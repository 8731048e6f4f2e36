#!/usr/bin/env node
// Runs the ketch of the package that npm chose for this processor.
"use strict";

const { spawn } = require("node:child_process");

const wanted = `${require("./package.json").name}-${process.platform}-${process.arch}`;

function fail(message) {
  console.error(`Error: ${message}`);
  process.exit(1);
}

function find() {
  try {
    return require.resolve(`${wanted}/bin/ketch`);
  } catch {
    fail(`${wanted} is not installed; on Linux for x64 or arm64, install with optional dependencies`);
  }
}

// A session of its own, so that Ctrl-C reaches ketch once: it takes a second signal as "at once".
const ketch = spawn(find(), process.argv.slice(2), { stdio: "inherit", detached: true });

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => ketch.kill(signal));
ketch.on("error", (error) => fail(error.message));
ketch.on("exit", (code, signal) => process.exit(code ?? 128 + require("node:os").constants.signals[signal]));
