mod agent;
mod differential;
mod keyring;
mod memory;
mod ollama;
mod shells;
mod toolkit;
mod tools;
