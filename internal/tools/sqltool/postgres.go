package sqltool

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
)

const postgresConnections = 8

func openPostgres(address string) (*database, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil { // which may quote the password
		return nil, errors.New("its url is not like postgres://user:password@host/database; escape special characters with %")
	}
	// Nothing is prepared under a name, so a pooler in between or a changed table does no harm.
	config.DefaultQueryExecMode = pgx.QueryExecModeDescribeExec
	pool := stdlib.OpenDB(*config)
	pool.SetMaxOpenConns(postgresConnections)
	return &database{reader: pool, writer: pool, bind: bindByNumber, explain: explainPostgres}, nil
}

// bindByNumber sends each value as text, which the server reads as the type that the statement needs.
func bindByNumber(query string, args value.Object) (string, []any) {
	var statement strings.Builder
	var parameters []any
	end := 0
	for _, p := range plan.Parameters(query) {
		if parameters = append(parameters, nil); args[p.Name] != nil {
			parameters[len(parameters)-1] = value.Text(args[p.Name])
		}
		fmt.Fprintf(&statement, "%s$%d", query[end:p.Offset], len(parameters))
		end = p.Offset + len(":"+p.Name)
	}
	return statement.String() + query[end:], parameters
}

// postgresKinds is by SQLSTATE, or else by its class.
var postgresKinds = map[string]wire.Kind{
	"23505": wire.Conflict, "23P01": wire.Conflict, "57014": wire.Timeout,
	"42501": wire.Forbidden, "28": wire.Forbidden, "3D": wire.Forbidden,
	"08": wire.Unavailable, "40": wire.Unavailable, "53": wire.Unavailable, "55P03": wire.Unavailable, "57": wire.Unavailable,
}

func explainPostgres(err error, tool string) *wire.Failure {
	refused, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return tools.NoAnswer(err, tool)
	}
	kind := cmp.Or(postgresKinds[refused.Code], postgresKinds[fmt.Sprintf("%.2s", refused.Code)], wire.Rejected)
	return wire.Failf(kind, "%s: %s (SQLSTATE %s)", tool, refused.Message, refused.Code)
}
