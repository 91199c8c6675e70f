//! The tools of MCP servers, for Agentic's agents and workflows.
