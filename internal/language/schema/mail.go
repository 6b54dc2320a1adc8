package schema

import "github.com/bridle/bridle/internal/language/value"

// Mail returns the schema of a mail that has come in. Only a test's own mail may lack a field, so each has a default.
func Mail() Schema {
	text := value.Object{"type": "string", "default": ""}
	listOf := func(item value.Object) value.Object {
		return value.Object{"type": "array", "items": item, "default": []any{}}
	}
	address := value.Object{"type": "object", "properties": value.Object{"name": text, "address": text}, "default": value.Object{}}
	return Schema{"type": "object", "properties": value.Object{
		"id": text, "in_reply_to": text, "references": listOf(text),
		"from": address, "reply_to": address, "to": listOf(address), "cc": listOf(address),
		"subject": text, "date": value.Object{"type": "string"}, "automatic": value.Object{"type": "boolean", "default": false},
		"text": text, "html": text, "attachments": listOf(File()), "file": value.Object(File()), "problems": listOf(text),
	}}
}
