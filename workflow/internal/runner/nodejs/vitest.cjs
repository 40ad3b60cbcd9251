// A reporter on Vitest's command line would replace the project's own, so its state is read as it exits.
'use strict';
const Module = require('module');
const { pathToFileURL } = require('url');
const { open, safely } = require('./account.cjs');

function tell(write, task, titles, inherited) {
  const result = task.result || {};
  const error = (result.errors || [result.error])[0];
  if (!task.tasks) {
    let verdict = { pass: task.fails ? 'skipped' : 'passed', fail: 'failed', run: 'unable' }[result.state] || 'skipped';
    const setUpFailed = verdict === 'failed' && result.hooks && result.hooks.beforeEach === 'run';
    if (setUpFailed || (inherited && verdict !== 'passed' && task.mode !== 'todo' && !error)) verdict = 'unable';
    write({ titles, verdict, error });
    return;
  }
  const broken = result.state === 'fail' && error;
  if (broken) write({ titles, verdict: 'unable', empty: /^No test (suite )?found in /.test(error.message) });
  for (const child of task.tasks) tell(write, child, titles.concat(child.name), inherited || broken);
}

function follow(vitest) {
  const write = open('vitest');
  if (!write) return;
  process.on('exit', safely(() => {
    for (const file of vitest.state.getFiles()) {
      tell((line) => write(Object.assign({ file: file.filepath, project: file.projectName || undefined }, line)), file, []);
    }
    if (vitest.config.dangerouslyIgnoreUnhandledErrors) return;
    for (const error of vitest.state.getUnhandledErrors()) {
      write({ file: error.VITEST_TEST_PATH, titles: ['unhandled error'], verdict: 'unable' });
    }
  }));
}

// expose makes each instance of Vitest's main class, which no version exports, announce itself.
function expose(url, loaded) {
  if (!/\/vitest\/dist\//.test(url) || !loaded.source) return loaded;
  const source = Buffer.from(loaded.source).toString();
  const exposed = source.replace(/^(class Vitest|var Vitest = class( Vitest)?) \{/m, "$& #specgate = process[Symbol.for('specgate')]?.(this);");
  return exposed === source ? loaded : Object.assign({}, loaded, { source: exposed });
}

module.exports = function () {
  if (!require('worker_threads').isMainThread) return;
  let hooks;
  process[Symbol.for('specgate')] = safely((vitest) => {
    if (hooks) hooks.deregister();
    follow(vitest);
  });
  // Before Node 25, hooks in the same thread change how CommonJS is loaded. After it, the others are deprecated.
  if (parseInt(process.versions.node, 10) >= 25) hooks = Module.registerHooks({ load: (url, context, next) => expose(url, next(url, context)) });
  else Module.register('./loader.mjs', pathToFileURL(__filename));
};
module.exports.expose = expose;
