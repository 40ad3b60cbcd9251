package runner

import "slices"

// merge adds up a run. Of a runner that both printed its results and was probed, the probe's account counts.
func merge(printed, probed []tally) (seen tally) {
	var shown tally
	for _, t := range printed {
		shown.add(tally{formats: t.formats})
	}
	probed = slices.DeleteFunc(slices.Clone(probed), func(t tally) bool { return t.nestedIn(shown) })
	for _, t := range probed {
		seen.add(t)
	}
	for _, t := range printed {
		var told tally
		for _, p := range probed {
			if p.has(t.formats...) {
				told.add(tally{formats: p.formats, failed: p.failed, unable: p.unable})
			}
		}
		if told.has(pytestFormat, unittestFormat) {
			t.failed, t.unable = 0, 0 // what the plug-in did not see is a run that a test started
		}
		if len(told.formats) > 0 {
			t = t.beyond(told)
		}
		seen.add(t)
	}
	return seen
}

// byRunner joins the accounts that the processes of one runner gave.
func byRunner(probed []tally) (joined []tally) {
	for _, t := range probed {
		if i := slices.IndexFunc(joined, func(j tally) bool { return j.has(t.formats...) }); i >= 0 {
			joined[i].add(t)
		} else {
			joined = append(joined, t)
		}
	}
	return joined
}

func (t *tally) has(formats ...string) bool {
	return slices.ContainsFunc(formats, func(format string) bool { return slices.Contains(t.formats, format) })
}

// nestedIn reports whether a plug-in's journal is of a run that another runner's test started, and
// whose output never reached the top. Runners that have a plug-in hide the journal from their tests themselves.
func (t *tally) nestedIn(shown tally) bool {
	if !t.journalled || shown.has(t.formats...) {
		return false
	}
	return shown.has(goFormat, cargoFormat, nextestFormat, ctestFormat) || t.has(pytestFormat, unittestFormat) && len(shown.formats) > 0
}
