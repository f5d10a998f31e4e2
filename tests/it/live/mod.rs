mod keyring;
mod ollama;
mod tools;
