// Listens to the events that AVA's reporters get.
'use strict';
const { open, safely } = require('./account.cjs');

const broken = /^(uncaught-exception|unhandled-rejection|internal-error|missing-ava-import|process-exit|worker-failed|timeout)$/;

// The error that a test threw is only quoted, in the details of one of AVA's own.
function errorOf(error) {
  const thrown = (error.formattedDetails || error.values || []).map((detail) => detail.formatted).join('\n');
  return { message: `${error.message}\n${thrown}`, stack: error.stack };
}

function follow(status) {
  const write = open('ava');
  if (!write) return;
  status.on('stateChange', safely((event) => {
    const tell = (verdict, error) => write({ file: event.testFile, titles: event.title ? [event.title] : [], verdict, error });
    if (event.type === 'test-passed') tell(event.knownFailing ? 'skipped' : 'passed');
    else if (event.type === 'test-failed') tell('failed', errorOf(event.err));
    else if (event.type === 'selected-test' && (event.skip || event.todo)) tell('skipped');
    else if (event.type === 'hook-failed' || broken.test(event.type)) tell('unable');
  }));
}

module.exports = () => require('./expose.cjs').onConstruction(follow);
