<?php
// Run ahead of every PHP script, this has PHPUnit write a JUnit report where specgate reads it.
call_user_func(function () {
    $args = isset($_SERVER['argv']) ? $_SERVER['argv'] : array('');
    if (!preg_match('/^phpunit([-.\d]*\.phar)?$/', basename($args[0]))) {
        return;
    }
    // What a test starts is no part of this run.
    $folders = implode(PATH_SEPARATOR, array_diff(explode(PATH_SEPARATOR, getenv('PHP_INI_SCAN_DIR')), array(dirname(get_cfg_var('auto_prepend_file')))));
    unset($_SERVER['PHP_INI_SCAN_DIR'], $_ENV['PHP_INI_SCAN_DIR']);
    putenv('PHP_INI_SCAN_DIR');
    if ($folders !== '') {
        putenv('PHP_INI_SCAN_DIR=' . $_SERVER['PHP_INI_SCAN_DIR'] = $folders);
    }

    // PHPUnit writes one such report, so the project's own is copied and not replaced.
    $line = implode("\n", $args);
    $theirs = null;
    $place = preg_match('/^(?:-c\n?|--configuration[=\n])(.+)/m', $line, $found) ? $found[1] : '.';
    foreach (array($place, "$place/phpunit.xml", "$place/phpunit.dist.xml", "$place/phpunit.xml.dist") as $config) {
        if (is_file($config)) {
            $text = preg_replace('/<!--.*?-->/s', '', file_get_contents($config));
            if (preg_match('/<(?:junit|log\b(?=[^>]*"junit"))[^>]*(?:outputFile|target)="([^"]+)"/', $text, $found)) {
                $theirs = $found[1][0] === '/' ? $found[1] : realpath(dirname($config)) . "/$found[1]";
            }
            break;
        }
    }
    if (preg_match('/^--log-junit[=\n](.+)/m', $line, $found)) {
        $theirs = $found[1][0] === '/' ? $found[1] : getcwd() . "/$found[1]";
    }
    $ours = __DIR__ . '/' . uniqid(getmypid() . '-') . '.xml';
    if ($theirs === null) {
        array_splice($_SERVER['argv'], 1, 0, array('--log-junit', $ours));
        return;
    }
    $stamp = function () use ($theirs) {
        clearstatcache();
        return is_file($theirs) ? filemtime($theirs) . md5_file($theirs) : null;
    };
    $before = $stamp();
    register_shutdown_function(function () use ($stamp, $before, $theirs, $ours) {
        if (!in_array($stamp(), array(null, $before), true)) {
            copy($theirs, $ours);
        }
    });
});

// This file has taken the place of any that the machine's settings name.
foreach (array_reverse(array_merge(array(php_ini_loaded_file()), explode(',', (string) php_ini_scanned_files()))) as $specgate) {
    $specgate = is_file(trim($specgate)) && basename(trim($specgate)) !== 'specgate.ini' ? @parse_ini_file(trim($specgate)) : null;
    if (isset($specgate['auto_prepend_file'])) {
        if ($specgate['auto_prepend_file'] !== '') {
            require $specgate['auto_prepend_file'];
        }
        break;
    }
}
unset($specgate);
