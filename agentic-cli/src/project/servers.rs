//! The `mcp_servers` of `agentic.yaml`.

use std::sync::Arc;

use agentic_mcp::{Bearer, Server};
use agentic_runtime::Tool;
use agentic_runtime::core::diagnostic::{Code, nearest};
use agentic_runtime::core::limits::CALL_SECONDS;
use agentic_runtime::core::reader::Field;

use super::contract::Contract;
use super::models::read_variable;
use super::tools::{read_command, seconds};
use crate::command_tool::Surroundings;
use crate::outcome::{Failure, Outcome};

enum Address {
    Command(Arc<[String]>),
    Url(String),
}

pub struct McpServer {
    name: String,
    address: Address,
    pub token_variable: Option<String>,
    start_timeout: Option<std::time::Duration>,
    /// What the host says of each tool, by the tool's whole name.
    contracts: Vec<(String, Contract)>,
}

pub fn read_server(field: &Field<'_>) -> Option<McpServer> {
    let map = field.mapping(&["name", "command", "url", "bearer_token_env", "start_timeout_s", "tools"])?;
    let name = map.required("name")?.name()?.to_owned();
    let address = match (map.optional("command"), map.optional("url")) {
        (Some(_), None) if let Some(token) = map.optional("bearer_token_env") => {
            return token.refuse(Code::InvalidValue, "only a server with a `url` takes a token");
        }
        (Some(command), None) => Address::Command(read_command(&command)?),
        (None, Some(url)) => Address::Url(url.prose()?.to_owned()),
        _ => return field.refuse(Code::InvalidValue, "a server has either a `command` or a `url`"),
    };
    let mut contracts = Vec::new();
    for tool in map.items("tools") {
        let tool_map = tool.mapping(&[&["name"][..], &Contract::KEYS].concat())?;
        let contract = Contract::read(&tool_map);
        let own = tool_map.required("name")?;
        let whole = format!("{name}.{}", own.name()?);
        if contracts.iter().any(|(earlier, _)| *earlier == whole) {
            return own.refuse(Code::Duplicate, "this tool is already in the list");
        }
        contracts.push((whole, contract));
    }
    Some(McpServer {
        token_variable: map
            .optional("bearer_token_env")
            .map_or(Some(None), |it| read_variable(&it).map(Some))?,
        start_timeout: seconds(&map, "start_timeout_s", 0.001, CALL_SECONDS),
        name,
        address,
        contracts,
    })
}

impl McpServer {
    pub async fn tools(&self, surroundings: Arc<Surroundings>) -> Outcome<Vec<Tool>> {
        let token = |variable: &String| {
            let unset = |_| {
                Failure::refused(
                    "invalid",
                    format!("the variable that the `bearer_token_env` of `{}` names is not set", self.name),
                )
            };
            std::env::var(variable).map(Bearer::fixed).map_err(unset)
        };
        let server = match &self.address {
            Address::Command(argv) => {
                let argv = argv.clone();
                Server::stdio(&self.name, move || surroundings.command(&argv))
            }
            Address::Url(url) => {
                Server::http(&self.name, url, self.token_variable.as_ref().map(token).transpose()?)
            }
        };
        let listed = self.start_timeout.into_iter().fold(server, Server::start_timeout).tools().await;
        let mut tools = listed.map_err(|error| Failure::failed("mcp_unavailable", error))?;
        for (name, contract) in &self.contracts {
            let Some(position) = tools.iter().position(|tool| tool.name() == name) else {
                let own = |whole: &str| whole[self.name.len() + 1..].to_owned();
                let near = nearest(name, tools.iter().map(Tool::name)).map(own);
                let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
                return Err(Failure::refused(
                    "invalid",
                    format!("the MCP server `{}` has no tool `{}`{hint}", self.name, own(name)),
                ));
            };
            tools[position] = tools[position].clone().with(|spec| contract.clone().apply(spec));
        }
        Ok(tools)
    }
}
