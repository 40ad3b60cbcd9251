package ledger

// blanks makes an empty payload of each type of event. A type that was released is never removed.
var blanks = []func() Payload{
	func() Payload { return new(Created) },
	func() Payload { return new(Scaffolded) },
	func() Payload { return new(Selected) },
	func() Payload { return new(Advanced) },
	func() Payload { return new(Reopened) },
	func() Payload { return new(Abandoned) },
	func() Payload { return new(Assessed) },
	func() Payload { return new(Noted) },
	func() Payload { return new(Noticed) },
	func() Payload { return new(TaskTested) },
	func() Payload { return new(TaskDropped) },
	func() Payload { return new(WorkerStarted) },
	func() Payload { return new(WorkerFinished) },
	func() Payload { return new(WorkerJudged) },
	func() Payload { return new(Verified) },
	func() Payload { return new(GateRan) },
	func() Payload { return new(Reviewed) },
	func() Payload { return new(Resolved) },
	func() Payload { return new(Consent) },
	func() Payload { return new(CapabilityNoted) },
	func() Payload { return new(DocsNoted) },
	func() Payload { return new(Decided) },
	func() Payload { return new(PullRequest) },
}

var blankByType = func() map[string]func() Payload {
	byType := make(map[string]func() Payload, len(blanks))
	for _, makeBlank := range blanks {
		byType[makeBlank().Type()] = makeBlank
	}
	return byType
}()

func blank(eventType string) Payload {
	if makeBlank, ok := blankByType[eventType]; ok {
		return makeBlank()
	}
	return nil
}
