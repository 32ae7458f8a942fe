fn main() -> std::process::ExitCode {
    duelsim::command_line()
}
