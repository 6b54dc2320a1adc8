package openapi

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
)

// connection returns an entry of connections. The host comes from the environment, so that
// nothing is sent to an address that only the description names.
func (d document) connection(name string) string {
	variable := func(suffix string) string { return "${env." + strings.ToUpper(snakeCase(name)) + "_" + suffix + "}" }
	http := fields{{"base_url", variable("URL") + d.basePath()}}
	if signIn := d.signIn(variable); signIn.name != "" {
		http = append(http, signIn)
	}
	return "  " + name + ":\n    http:\n" + http.block(6, lineWidth)
}

func (d document) basePath() string {
	path := d.text("basePath")
	if servers := d.list("servers"); len(servers) > 0 {
		server := elementOf(servers[0])
		address, err := url.Parse(placeholder.ReplaceAllStringFunc(server.text("url"), func(found string) string {
			return value.Text(server.child("variables").child(strings.Trim(found, "${}"))["default"])
		}))
		if err != nil {
			return ""
		}
		path = address.EscapedPath()
	}
	return strings.TrimSuffix(placeholder.ReplaceAllString(path, ""), "/")
}

// signIn returns the key of the connection for the best of the API's schemes, if it has one that Bridle knows.
func (d document) signIn(variable func(string) string) field {
	schemes := value.Merge(d.child("securityDefinitions"), d.child("components").child("securitySchemes"))
	var bearer, authorization, client, basic, header field
	for _, name := range value.Keys(schemes) {
		s := elementOf(schemes[name])
		tokenURL := s.child("flows").child("clientCredentials").text("tokenUrl")
		switch kind := strings.ToLower(cmp.Or(s.text("scheme"), s.text("type"))); {
		case kind == "bearer":
			bearer = field{"auth", fields{{"bearer", variable("TOKEN")}}}
		case kind == "basic":
			basic = field{"auth", fields{{"basic", fields{{"user", variable("USER")}, {"password", variable("PASSWORD")}}}}}
		case tokenURL != "" || s["flow"] == "application":
			client = field{"auth", fields{{"oauth2", fields{{"token_url", variable("TOKEN_URL")}, {"client_id", variable("CLIENT")}, {"client_secret", variable("SECRET")}}}}}
		case s["in"] == "header" && strings.EqualFold(s.text("name"), "Authorization"), kind == "oauth2":
			authorization = field{"auth", fields{{"bearer", variable("TOKEN")}}}
		case s["in"] == "header" && header.name == "":
			header = field{"headers", fields{{s.text("name"), variable("KEY")}}}
		}
	}
	for _, found := range []field{bearer, client, authorization, header, basic} {
		if found.name != "" {
			return found
		}
	}
	return field{}
}
