package mcptool

import (
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

func body(result *mcp.CallToolResult, tool *plan.Tool) any {
	if result.StructuredContent != nil {
		return result.StructuredContent
	}
	blocks := textsOf(result)
	whole := parsed(strings.Join(blocks, "\n"), tool.Returns)
	if _, isList := whole.([]any); isList || result.IsError || !tool.Returns.Is("array") || whole == nil && tool.Returns.Is("null") {
		return whole
	}
	// Python's SDK sends a list as a block for each item.
	items := []any{}
	for _, block := range blocks {
		items = append(items, parsed(block, tool.Returns.Items()))
	}
	return items
}

// parsed reads text as JSON, unless text is wanted. With no schema, only a list or an object is read.
func parsed(text string, want schema.Schema) any {
	var v any
	if want.Is("string") || want == nil && !strings.ContainsAny(text, "{[") || value.Unmarshal([]byte(text), &v) != nil {
		return text
	}
	return v
}

func textsOf(result *mcp.CallToolResult) (texts []string) {
	for _, content := range result.Content {
		texts = append(texts, textOf(content))
	}
	return texts
}

func textOf(content mcp.Content) string {
	switch content := content.(type) {
	case *mcp.TextContent:
		return content.Text
	case *mcp.ResourceLink:
		return fmt.Sprintf("[a link to %s]", content.URI)
	case *mcp.EmbeddedResource:
		if content.Resource != nil && content.Resource.Blob == nil {
			return content.Resource.Text
		}
	}
	return "[content that is not text]"
}
