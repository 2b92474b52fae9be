package conformance

import "context"

// CertifyWithoutLargeCases spares the tests that are about something else most of their time.
func CertifyWithoutLargeCases(ctx context.Context, subject Subject, options Options) (*Certificate, error) {
	claim, err := options.declare()
	if err != nil {
		return nil, err
	}
	for i := range claim.Laws {
		claim.Laws[i].Large = nil
	}
	return certify(ctx, subject, options, claim)
}
