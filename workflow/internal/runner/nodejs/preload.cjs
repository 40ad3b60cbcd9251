// Every Node process of a run loads this file, so it keeps to old syntax, and does nothing until a test runner shows itself.
'use strict';
if (process.versions.deno || process.versions.bun) return;

const EventEmitter = require('events');
const entry = process.argv[1] || '';
const program = entry.split(/[\\/]/).pop();

// A fault of ours must never change the user's run.
function follow(name, subject) {
  try {
    require('./' + name + '.cjs')(subject);
  } catch (ignored) {}
}

// Mocha's runner and the stream of node:test are emitters, however they were started or imported.
const init = EventEmitter.init;
EventEmitter.init = function (options) {
  const result = init.call(this, options);
  const kind = this.constructor && this.constructor.name;
  if (kind === 'TestsStream') follow('node', this);
  else if (/Runner$/.test(kind) && this.hookUp && this.runSuite) follow('mocha', this);
  return result;
};

// Without isolation, the stream of node:test is older than this file.
if (process.execArgv.includes('--test') && /test-isolation.none/.test(process.execArgv.join())) {
  const emit = EventEmitter.prototype.emit;
  EventEmitter.prototype.emit = function () {
    if (this.constructor && this.constructor.name === 'TestsStream') {
      EventEmitter.prototype.emit = emit;
      follow('node', this);
    }
    return emit.apply(this, arguments);
  };
}

// tape's tests are run by plain `node FILE` too, so specgate leaves a mark when the project uses it.
if (require('fs').existsSync(__dirname + '/uses-tape')) follow('tape');

if (/^vitest(\.m?js)?$/.test(program)) follow('vitest');
else if (/^_?mocha(\.c?js)?$/.test(program) || /mocha.lib.cli.cli\.c?js$/.test(entry)) follow('mocha');
else if (/^(jest|react-scripts|craco|vue-cli-service|run-executor)\b/.test(program) || /scripts.test\.js$/.test(entry)) follow('jest');
else if (program === 'ava' || /ava.entrypoints.cli\.m?js$/.test(entry)) follow('ava');
else if (/^(uvu|jasmine)(\.js)?$/.test(program)) follow('leave');
