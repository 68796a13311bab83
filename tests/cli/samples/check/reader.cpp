int first_of(const int *values)
{
    return values[0];
}
