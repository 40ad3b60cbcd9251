// A reporter on Vitest's command line would replace the project's own, so its state is read as it exits.
'use strict';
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

module.exports = () => require('./expose.cjs').onConstruction(follow);
