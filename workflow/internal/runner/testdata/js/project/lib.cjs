exports.add = (a, b) => a + b;
exports.crash = () => ({}).inner();
exports.load = () => require('fs').readFileSync('settings.json');
