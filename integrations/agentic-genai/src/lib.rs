//! OpenAI, Anthropic and Gemini models for Agentic's agents.
