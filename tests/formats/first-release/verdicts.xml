<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="duelsim check" tests="3" skipped="0" failures="2" errors="0">
    <testsuite name="small.toml: every score is from 45% to 55%" tests="3" skipped="0" errors="0" failures="2">
        <testcase name="Basic 2 against Assassin 2" classname="small.toml: every score is from 45% to 55%">
            <failure message="Basic 2 against Assassin 2: the score is 43.5%, 1.5 points below 45%" type="fail">small.toml:15: Basic 2 against Assassin 2: the score is 43.5%, 1.5 points below 45%</failure>
        </testcase>
        <testcase name="Basic 3 against Assassin 3" classname="small.toml: every score is from 45% to 55%"/>
        <testcase name="Basic 4 against Assassin 4" classname="small.toml: every score is from 45% to 55%">
            <failure message="Basic 4 against Assassin 4: the score is 38.6%, 6.4 points below 45%" type="fail">small.toml:15: Basic 4 against Assassin 4: the score is 38.6%, 6.4 points below 45%</failure>
        </testcase>
    </testsuite>
</testsuites>
