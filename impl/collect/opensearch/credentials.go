package opensearch

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"

	"github.com/rankspec/rankspec/impl/internal/httpclient"
)

const (
	usernameVariable  = "OPENSEARCH_USERNAME"
	passwordVariable  = "OPENSEARCH_PASSWORD"
	tokenVariable     = "OPENSEARCH_TOKEN"
	authorityVariable = "OPENSEARCH_CACERT"

	credentialVariables = usernameVariable + " and " + passwordVariable + ", or " + tokenVariable
)

// Credentials are a username with its password, a bearer token, or nothing.
type Credentials struct {
	Username, Password, Token string
}

// FromEnvironment returns the configuration for a URL, with OPENSEARCH_USERNAME and
// OPENSEARCH_PASSWORD or OPENSEARCH_TOKEN, and the certificate in the file OPENSEARCH_CACERT.
func FromEnvironment(url string) (config Config, err error) {
	config = Config{URL: url, Credentials: Credentials{
		Username: os.Getenv(usernameVariable), Password: os.Getenv(passwordVariable), Token: os.Getenv(tokenVariable),
	}}
	if path := os.Getenv(authorityVariable); path != "" {
		if config.Authority, err = os.ReadFile(path); err != nil {
			return Config{}, fmt.Errorf("%s: %w", authorityVariable, err)
		}
	}
	return config, nil
}

func (c Credentials) authorize(reach *httpclient.Config) error {
	switch {
	case (c.Username == "") != (c.Password == ""):
		return fmt.Errorf("set both %s and %s, or neither", usernameVariable, passwordVariable)
	case c.Username != "" && c.Token != "":
		return fmt.Errorf("set %s or %s, not both", usernameVariable, tokenVariable)
	case c.Token != "":
		reach.Header, reach.Secrets = http.Header{"Authorization": {"Bearer " + c.Token}}, []string{c.Token}
	case c.Username != "":
		basic := base64.StdEncoding.EncodeToString([]byte(c.Username + ":" + c.Password))
		reach.Header, reach.Secrets = http.Header{"Authorization": {"Basic " + basic}}, []string{basic, c.Username, c.Password}
	}
	return nil
}
